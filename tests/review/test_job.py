import threading

from eegcp_ui.errors import RecordingError
from eegcp_ui.review.job import CHUNK_S, Job


class Chores:
    """Work that notes its chunks in `log`, each once `gate` lets it."""

    def __init__(self, n_chunks, log, gate):
        self.n_chunks, self.log, self.gate, self.done = n_chunks, log, gate, []

    def pending(self):
        return [chunk for chunk in range(self.n_chunks) if chunk not in self.done]

    def compute(self, chunk):
        self.gate.wait(10)
        self.done.append(chunk)
        self.log.append(self)


def test_what_the_reader_sees_comes_first_and_jobs_take_turns():
    log, gate = [], threading.Event()
    long, short = Job(Chores(50, log, gate), 30.4 * CHUNK_S), Job(Chores(2, log, gate))
    gate.set()
    long.wait()
    assert long.work.done[:3] == [30, 29, 31]
    assert log[:4].count(short.work) == 2
    assert long.share_done == 1


def test_a_cancelled_job_stops_and_resumes():
    gate = threading.Event()
    job = Job(Chores(5, [], gate))
    job.cancel()
    gate.set()
    job.wait()
    assert len(job.work.done) <= 1
    job.resume()
    job.wait()
    assert sorted(job.work.done) == list(range(5))


def test_an_error_ends_the_job_with_its_message():
    class Failing(Chores):
        def compute(self, chunk):
            raise RecordingError("The file is gone.")

    job = Job(Failing(3, [], None))
    job.wait()
    assert (job.error, job.running) == ("The file is gone.", False)

"""Gives each core a chunk of its own.

A chunk's arrays are too small for torch and BLAS to share well between cores, and its reading is
not shared at all. Whole chunks side by side keep every core busy.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_limits

_MOST_THREADS = 8  # beyond this they wait for each other's Python


def side_by_side(task: Callable[[int], None], chunks: Sequence[int]) -> Iterator[None]:
    """Yields as each chunk ends, in order. Uses as many threads as torch is set to."""
    import torch

    cores = torch.get_num_threads()
    if len(chunks) == 1 or cores == 1:
        yield from map(task, chunks)
        return
    pool = ThreadPoolExecutor(
        min(cores, _MOST_THREADS), initializer=torch.set_num_threads, initargs=(1,)
    )
    try:
        with threadpool_limits(1, "blas"):
            yield from pool.map(task, chunks)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)

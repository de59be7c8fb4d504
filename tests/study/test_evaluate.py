"""`eegcp evaluate` from end to end, on a small simulated corpus."""

import csv
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from eegcp_ui.app.looks import looks
from eegcp_ui.bundle.card import ALPHAS, Conformal
from eegcp_ui.bundle.examples import input_of, prepare
from eegcp_ui.cli.main import main
from eegcp_ui.conformal import METHODS
from eegcp_ui.corpora.readers import read_corpora
from eegcp_ui.corpora.splits import set_aside
from eegcp_ui.errors import EegcpError
from eegcp_ui.study import networks
from eegcp_ui.study.evaluation import run_study
from eegcp_ui.study.partition import partition
from eegcp_ui.study.report import write_report
from eegcp_ui.study.results import FILE_NAME, Design, load_results

CORPUS = "simulated:patients=14,windows=7"
QUICK = ["--steps", "2", "--seeds", "2"]


def design(**changes):
    usual = {"split": "patient", "architecture": "shared", "steps": 2, "seeds": 1}
    return Design(**usual | changes, conformal=Conformal(by_class=False), weighted=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    main_returning(["evaluate", CORPUS, *QUICK, "--out", str(folder)], 0)
    return folder


@pytest.fixture(scope="module")
def examples():
    corpus = read_corpora(
        ["simulated:patients=15,windows=4", "simulated:patients=5,windows=4,shift=1"]
    )
    return prepare(corpus, input_of(corpus, "shared"))


def main_returning(arguments, code):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    assert stop.value.code == code


def people_in(examples, parts):
    return [set(examples.windows.patients[rows]) for rows in parts]


def test_five_seeds_test_each_patient_once_and_share_none_between_parts(examples):
    tested = []
    for seed in range(5):
        people = people_in(examples, partition(examples, design(), seed))
        assert sum(map(len, people)) == len(set.union(*people)) == 20
        tested += people[-1]
    assert sorted(tested) == sorted(set(examples.windows.patients))


def test_the_random_split_is_the_papers(examples):
    parts = partition(examples, design(split="random"), 0)
    assert [len(rows) for rows in parts] == [48, 8, 12, 12]
    assert sorted(np.concatenate(parts)) == list(range(80))


def test_a_transfer_tests_on_the_named_corpus_and_learns_nothing_from_it(examples):
    parts = partition(examples, design(split="transfer", test_corpora=("simulated-shift-1",)), 0)
    corpora = [set(examples.windows.corpora[rows]) for rows in parts]
    assert corpora == [{"simulated"}] * 3 + [{"simulated-shift-1"}]
    assert len(parts.test) == 20


def test_it_writes_every_method_at_every_alpha_without_the_people_set_aside(folder):
    summary = pd.read_csv(folder / "summary.csv")
    assert len(summary) == len(METHODS) * len(ALPHAS)
    assert (summary.groupby("method")["size"].diff().dropna() <= 0).all()
    by_seed = pd.read_csv(folder / "by_seed.csv").groupby(["method", "alpha"])["coverage"].min()
    assert (
        by_seed.tolist() == summary.sort_values(["method", "alpha"])["coverage_seed_min"].tolist()
    )
    results, aside = load_results(folder), set_aside(read_corpora([CORPUS]).windows)
    assert len(aside) == results.about.set_aside == 4
    assert not {*results.outcomes.patients, *results.map.patients} & set(aside)


def test_naive_covers_as_promised_where_windows_are_exchangeable():
    corpus = read_corpora(["simulated:patients=20,windows=35"])
    results = run_study(corpus, design(split="random", seeds=5, everyone=True))
    naive = results.summary.query("method == 'naive' and alpha in [0.1, 0.4]")
    assert naive["coverage"].tolist() == pytest.approx([0.9, 0.6], abs=0.06)


def test_an_interrupted_study_trains_only_what_is_missing(monkeypatch, tmp_path):
    monkeypatch.setenv("EEGCP_CACHE", str(tmp_path))
    corpus, trained, train = read_corpora([CORPUS]), [], networks.train

    def counted(*arguments, seed, **options):
        trained.append(seed)
        return train(*arguments, seed=seed, **options)

    def interrupt(stage, share):
        if stage == "Seed 2 of 2: training":
            raise KeyboardInterrupt

    monkeypatch.setattr(networks, "train", counted)
    with pytest.raises(KeyboardInterrupt):
        run_study(corpus, design(seeds=2), interrupt)
    resumed = run_study(corpus, design(seeds=2))
    assert trained == [0, 1, 1]

    next(tmp_path.glob("networks/*")).write_bytes(b"damaged")
    again = run_study(corpus, design(seeds=2))
    assert len(trained) == 4
    assert np.array_equal(again.outcomes.lifetimes, resumed.outcomes.lifetimes)

    run_study(corpus, design(steps=3))
    relabelled = replace(corpus.windows, labels=corpus.windows.labels[::-1])
    run_study(replace(corpus, windows=relabelled), design())
    assert len(trained) == 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["simulated:shift=2"], 'cannot use "shift"'),
        (["simulated:people=2"], 'cannot use "people"'),
        (["simulated:patients=3,windows=2"], "need a patient each"),
        (["simulated:patients=2,windows=2", "--split", "random"], "too small to split"),
        ([CORPUS, "--alpha", "0.125"], "hundredths"),
        ([CORPUS, "--window", "10"], "last 5 s"),
        ([CORPUS, "--test-on", CORPUS], "Two of the corpora"),
        ([CORPUS, "--test-on", "simulated:shift=1", "--split", "random"], "cannot go with"),
    ],
)
def test_a_bad_request_gets_one_sentence(arguments, cause, tmp_path, capsys):
    main_returning(["evaluate", *arguments, *QUICK, "--out", str(tmp_path)], 1)
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_it_writes_over_no_other_study_or_file(folder, tmp_path, capsys):
    before = (folder / FILE_NAME).read_bytes()
    main_returning(["evaluate", CORPUS, *QUICK, "--score", "aps", "--out", str(folder)], 1)
    assert "another study" in capsys.readouterr().err
    assert (folder / FILE_NAME).read_bytes() == before
    (tmp_path / "summary.csv").write_text("mine")
    main_returning(["evaluate", CORPUS, *QUICK, "--out", str(tmp_path)], 1)
    assert (tmp_path / "summary.csv").read_text() == "mine"


def test_a_study_may_grow_by_more_seeds(folder, tmp_path):
    shutil.copy(folder / FILE_NAME, tmp_path)
    main_returning(["evaluate", CORPUS, "--steps", "2", "--seeds", "3", "--out", str(tmp_path)], 0)
    assert set(load_results(tmp_path).outcomes.seeds) == {0, 1, 2}


def test_names_stay_text_in_the_report_and_the_tables(folder, tmp_path):
    results, name = load_results(folder), "=</script><b>x"
    about = results.about.model_copy(update={"corpora": (name,), "credits": (name,)})
    outcomes = replace(results.outcomes, patients=np.char.add(name, results.outcomes.patients))
    results = replace(results, about=about, outcomes=outcomes)
    write_report(results, tmp_path, 0.1, looks(about.classes, about.background))
    assert "<b>x" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    with (tmp_path / "by_patient.csv").open(encoding="utf-8") as file:
        assert {row["patient"][:2] for row in csv.DictReader(file)} == {"'="}


@pytest.mark.parametrize("kept", [0, 0.1, 0.9])
def test_damaged_results_get_one_sentence(folder, tmp_path, kept):
    content = (folder / FILE_NAME).read_bytes()
    (tmp_path / FILE_NAME).write_bytes(content[: int(kept * len(content))])
    with pytest.raises(EegcpError, match="damaged"):
        load_results(tmp_path)


def test_results_of_a_later_release_say_so(folder, tmp_path):
    results = load_results(folder)
    replace(results, about=results.about.model_copy(update={"format_version": 2})).save(tmp_path)
    with pytest.raises(EegcpError, match="newer release"):
        load_results(tmp_path)

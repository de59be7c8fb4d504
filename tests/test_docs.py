"""Runs the commands and the Python that the README and the manual show, on simulated files."""

import re
import shlex
from contextlib import chdir
from pathlib import Path

import numpy as np
import pytest
import torch

from eegcp_ui.cli.main import main
from eegcp_ui.model.plain import PlainContraWR
from eegcp_ui.model.spec import InputSpec
from tests.edf_files import noise, write_edf
from tests.eeg import with_seizures
from tests.labelled_folders import write_folder

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
# These serve for ever, reach PhysioNet or need whole corpora. Other tests run each of them.
OPTIONS_ONLY = re.compile(r"eegcp (view|fetch) |eegcp fetch$|--recipe|tuev")
BRIEFLY = {"train": ["--steps", "2"], "evaluate": ["--steps", "2", "--seeds", "1"]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The files that the examples name."""
    home = tmp_path_factory.mktemp("home")
    write_edf(home / "night.edf", with_seizures(120, [(40, 70)]) | noise(["ECG"], 120))
    (home / "night.csv").write_text("start,end,label\n40,70,seizure\n")
    write_folder(home / "ward")
    write_folder(home / "clinic", people=3, first=20)
    spec = InputSpec(("Fp1-F7", "F7-T3", "T3-T5", "T5-O1"), 128, 5, 1, 64)
    tensors = PlainContraWR(spec, classes=2).state_dict()
    torch.save({k.replace("head.", "fc."): v for k, v in tensors.items()}, home / "best.ckpt")
    return home


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_the_commands_run(page, home, monkeypatch):
    monkeypatch.chdir(home)
    targets = re.findall(r"^([\w-]+):", (CHECKOUT / "Makefile").read_text(), re.M)
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "make":
            assert arguments[0] in targets
        elif program == "python" and arguments[0] == "-m":
            module = CHECKOUT / arguments[1].replace(".", "/")
            assert module.with_suffix(".py").exists() or (module / "__main__.py").exists()
        elif program == "eegcp":
            checked = OPTIONS_ONLY.search(shlex.join([program, *arguments]))
            with pytest.raises(SystemExit) as stopped:
                main(arguments + (["--help"] if checked else BRIEFLY.get(arguments[0], [])))
            assert stopped.value.code == 0, line


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_the_python_runs(page, home):
    rng = np.random.default_rng(0)
    probs, embeddings = rng.dirichlet([1, 1], 300), rng.normal(size=(300, 4))
    names = {"labels": np.arange(200) % 2, "patients": np.arange(200) // 20}
    names |= {"probs": probs[:200], "embeddings": embeddings[:200]}
    names |= {"test_probs": probs[200:], "test_embeddings": embeddings[200:]}
    given = len(names)
    with chdir(home):
        exec("".join(blocks(page, "python")), names)
    assert len(names) > given + 1


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

"""What a study found, and the one file that holds it. Tables and charts are derived from it."""

import json
import zlib
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from eegcp_ui.bundle.card import ALPHAS, Conformal
from eegcp_ui.corpora.corpus import Corpus
from eegcp_ui.errors import EegcpError
from eegcp_ui.folders import replacing
from eegcp_ui.model.architectures import Architecture
from eegcp_ui.study.embedding_map import EmbeddingMap
from eegcp_ui.study.outcomes import Outcomes
from eegcp_ui.study.tables import Tables

FORMAT_VERSION = 1
FILE_NAME = "results.npz"

SplitKind = Literal["patient", "random", "transfer"]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Design(_Frozen):
    """What is asked of a study, besides its corpus."""

    split: SplitKind
    test_corpora: tuple[str, ...] = ()  # of a transfer
    architecture: Architecture
    sfreq: int | None = None  # None is the architecture's own, here and for the steps
    steps: int | None = None
    seeds: int
    conformal: Conformal
    weighted: bool  # the bank is thinned and weighted by patient, as a bundle's is
    everyone: bool = False  # the people who are otherwise set aside take part


class Skill(_Frozen):
    """The network's top class and ranking within one test corpus."""

    corpus: str
    accuracy: float
    auc: float | None  # None where the corpus has one class
    auc_low: float | None
    auc_high: float | None


class About(_Frozen):
    format_version: int = FORMAT_VERSION
    design: Design
    corpora: tuple[str, ...]
    classes: tuple[str, ...]
    background: str | None
    simulated: bool
    methods: tuple[str, ...]
    set_aside: int  # people who took no part
    unsound_windows: int  # at a gap or with bad signal: they get no set, and are in no figure
    mean_windows: dict[str, int]  # in each part of the split
    mean_patients: dict[str, int]
    skill: tuple[Skill, ...]
    credits: tuple[str, ...]


@dataclass(frozen=True)
class Results:
    about: About
    outcomes: Outcomes
    map: EmbeddingMap  # of the first seed's network

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.outcomes, self.about.methods, self.about.classes, self.about.background)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self.tables.summary(ALPHAS)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"about": self.about.model_dump_json().encode()}
        for prefix, part in (("outcomes", self.outcomes), ("map", self.map)):
            arrays |= {f"{prefix}.{name}": values for name, values in asdict(part).items()}
        with replacing(folder / FILE_NAME) as draft:
            np.savez_compressed(draft, **arrays)


def check_folder(folder: Path, design: Design, corpus: Corpus) -> None:
    """A study may be written over only by itself, perhaps with more seeds."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / FILE_NAME).exists():
        about = load_results(folder).about
        grown = about.design.model_copy(update={"seeds": max(about.design.seeds, design.seeds)})
        if grown == design and set(about.corpora) == set(corpus.windows.corpora):
            return
        raise EegcpError(f"{folder} holds another study: name a new folder, or remove it first.")
    if any(folder.glob("[!.]*")):
        raise EegcpError(f"{folder} holds other files: name a new or an empty folder.")


def load_results(folder: Path) -> Results:
    path = folder / FILE_NAME
    if not path.is_file():
        raise EegcpError(f"{folder.name} has no {FILE_NAME}: `eegcp evaluate --out` writes one.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].item())
            if about["format_version"] > FORMAT_VERSION:
                raise EegcpError(f"The results in {folder.name} need a newer release of eegcp.")
            return Results(
                About.model_validate(about),
                Outcomes(*(arrays[f"outcomes.{f.name}"] for f in fields(Outcomes))),
                EmbeddingMap(*(arrays[f"map.{f.name}"] for f in fields(EmbeddingMap))),
            )
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile, zlib.error):
        raise EegcpError(
            f"The {FILE_NAME} in {folder.name} is damaged: remove its folder and evaluate again."
        ) from None

"""A corpus is a list of labelled windows, and a way to open the signal that they lie in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from eegcp_ui.errors import LabelError
from eegcp_ui.recording.resample import SignalSource


@dataclass(frozen=True)
class Windows:
    """One row per window. Rows of one source stand together, in order of time."""

    corpora: NDArray[np.str_]
    patients: NDArray[np.str_]  # one name is one person, in whichever corpus
    sources: NDArray[np.str_]  # a path below the corpus's folder, or a simulation's seed
    starts_s: NDArray[np.float64]  # in the source
    labels: NDArray[np.int64]
    records: NDArray[np.str_]  # the original record that the source was cut from
    seconds: NDArray[np.float64]  # in that record; NaN where unknown

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: NDArray[Any] | slice) -> Self:
        return replace(self, **{f.name: getattr(self, f.name)[rows] for f in fields(self)})


def windows_of(
    corpus: str,
    patient: str,
    source: str,
    starts_s: ArrayLike,
    labels: ArrayLike,
    record: str | None = None,
    start_in_record_s: float = 0.0,
) -> Windows:
    """List the windows of one source, which is its own record unless another is named."""
    starts = np.asarray(starts_s, np.float64)
    return Windows(
        corpora=np.full(len(starts), corpus),
        patients=np.full(len(starts), patient),
        sources=np.full(len(starts), source),
        starts_s=starts,
        labels=np.asarray(labels, np.int64),
        records=np.full(len(starts), record or source),
        seconds=starts + start_in_record_s,
    )


def join_windows(parts: Sequence[Windows]) -> Windows:
    return Windows(
        **{f.name: np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Windows)}
    )


@dataclass(frozen=True)
class Task:
    """What is asked of a folder. What is left empty is found from the folder itself."""

    classes: tuple[str, ...] = ()
    background: str | None = None  # the class of EEG that has no label
    pairs: tuple[str, ...] = ()
    window_s: int | None = None


@dataclass(frozen=True)
class Corpus:
    classes: tuple[str, ...]
    windows: Windows
    open: Callable[[str, str], SignalSource]  # takes a window's corpus and source
    pairs: tuple[str, ...]
    window_s: int
    background: str | None = None  # the class that needs no reading
    simulated: bool = False
    credits: tuple[str, ...] = ()
    decimation_hz: tuple[int, int] | None = None  # the rates from and to, if with no filter
    placed: tuple[tuple[str, str], ...] = ()  # each patient whom a manifest puts in a split
    ignored_labels: tuple[str, ...] = ()

    @property
    def background_label(self) -> int | None:
        return None if self.background is None else self.classes.index(self.background)

    def with_classes(self, classes: Sequence[str]) -> Self:
        """Number the labels by another list of classes."""
        places = {name.casefold(): place for place, name in enumerate(classes)}
        numbers = np.array([places.get(name.casefold(), -1) for name in self.classes])
        labels = numbers[self.windows.labels]
        if (labels < 0).any():
            unknown = self.classes[self.windows.labels[labels < 0][0]]
            raise LabelError(f'The label "{unknown}" is none of the classes {", ".join(classes)}.')
        return replace(self, classes=tuple(classes), windows=replace(self.windows, labels=labels))


def join_corpora(parts: Sequence[Corpus]) -> Corpus:
    """Make one corpus of several, with all their classes and pairs."""
    if len({part.window_s for part in parts}) > 1:
        raise LabelError("These corpora have windows of different lengths, and cannot be joined.")
    owners: dict[str, Corpus] = {}
    for part in parts:
        for name in np.unique(part.windows.corpora):
            if owners.setdefault(name, part) is not part:
                raise LabelError(f'Two of the corpora are named "{name}": rename one folder.')
    classes = tuple({c.casefold(): c for part in parts for c in part.classes}.values())
    windows = join_windows([part.with_classes(classes).windows for part in parts])
    # "P01" and "p01" are one person.
    spellings: dict[str, str] = {}
    people = [spellings.setdefault(name.casefold(), name) for name in windows.patients.tolist()]
    background = next((part.background.casefold() for part in parts if part.background), None)
    return Corpus(
        classes=classes,
        windows=replace(windows, patients=np.array(people, np.str_)),
        open=lambda corpus, source: owners[corpus].open(corpus, source),
        pairs=tuple(dict.fromkeys(pair for part in parts for pair in part.pairs)),
        window_s=parts[0].window_s,
        background=next((name for name in classes if name.casefold() == background), None),
        simulated=any(part.simulated for part in parts),
        credits=tuple(dict.fromkeys(credit for part in parts for credit in part.credits)),
        decimation_hz=next((part.decimation_hz for part in parts if part.decimation_hz), None),
        placed=tuple(
            (spellings.get(person.casefold(), person), split)
            for part in parts
            for person, split in part.placed
        ),
        ignored_labels=tuple(sorted({name for part in parts for name in part.ignored_labels})),
    )

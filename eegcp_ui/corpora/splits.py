"""Divides people between training, validation, calibration and test."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from math import ceil

import numpy as np

from eegcp_ui.corpora.corpus import Corpus, Windows
from eegcp_ui.errors import BundleError

# The docs offer these people's clips as first looks, so no shipped model may have seen them.
FIRST_LOOKS = ("chb01", "chb16", "PN00", "Subject02")
VALIDATION_SHARE = 0.1
CALIBRATION_SHARE = 0.33


@dataclass(frozen=True)
class Split:
    training: tuple[str, ...]
    validation: tuple[str, ...]
    calibration: tuple[str, ...]
    test: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        seen: dict[str, str] = {}
        for part, people in asdict(self).items():
            for person in people:
                if (other := seen.setdefault(person.casefold(), part)) != part:
                    raise BundleError(
                        f'Patient "{person}" is in two splits, {other} and {part}, which would '
                        "make the sets look better than they are."
                    )


def set_aside(windows: Windows) -> tuple[str, ...]:
    """A fixed quarter of each corpus's people, chosen by a hash of their names alone."""
    chosen: list[str] = []
    for people in _by_corpus(windows):
        people.sort(key=lambda p: (p not in FIRST_LOOKS, hashlib.sha256(p.encode()).digest()))
        chosen += people[: ceil(len(people) / 4)]
    return tuple(sorted(chosen))


def folds(windows: Windows, count: int, seed: int = 0) -> list[tuple[str, ...]]:
    """Deal the people into `count` groups, each with its share of every corpus and class."""
    dealt = _shuffled(windows, seed)
    return [tuple(sorted(dealt[fold::count])) for fold in range(count)]


def split_people(windows: Windows, seed: int = 0, test: Collection[str] = ()) -> Split:
    """Divide all but the `test` people, so that each part has its share of every corpus."""
    people = _shuffled(windows.take(~np.isin(windows.patients, list(test))), seed)
    if len(people) < 3:
        raise BundleError(
            f"Training, validation and calibration need a patient each, and {len(people)} are left."
        )
    shares = np.array(
        [1 - VALIDATION_SHARE - CALIBRATION_SHARE, VALIDATION_SHARE, CALIBRATION_SHARE]
    )
    parts: list[list[str]] = [[], [], []]
    for dealt, person in enumerate(people, start=1):
        sizes = np.array([len(part) for part in parts])
        lacking = shares * dealt - sizes
        if len(people) - dealt < (sizes == 0).sum():
            lacking[sizes > 0] = -np.inf
        parts[lacking.argmax()].append(person)
    training, validation, calibration = (tuple(sorted(part)) for part in parts)
    return Split(training, validation, calibration, tuple(sorted(test)))


def split_for_training(corpus: Corpus, seed: int) -> Split:
    """People go where their manifest puts them, and the rest are divided."""
    rest = _unplaced(corpus)
    return _with_placed(corpus, split_people(rest, seed) if len(rest) else Split((), (), ()))


def split_for_calibration(corpus: Corpus, trained_on: tuple[str, ...]) -> Split:
    """Everyone calibrates, unless their manifest puts them elsewhere."""
    rest = tuple(np.unique(_unplaced(corpus).patients).tolist())
    split = _with_placed(corpus, Split((), (), rest))
    known = {person.casefold() for person in trained_on}
    for person in (*split.validation, *split.calibration, *split.test):
        if person.casefold() in known:
            raise BundleError(
                f'The network was trained on patient "{person}", who would be in two splits: '
                "leave them out, or rename them if they are someone else."
            )
    return replace(split, training=trained_on)


def _unplaced(corpus: Corpus) -> Windows:
    placed = [person for person, _ in corpus.placed]
    return corpus.windows.take(~np.isin(corpus.windows.patients, placed))


def _with_placed(corpus: Corpus, split: Split) -> Split:
    parts = {part: set(people) for part, people in asdict(split).items()}
    for person, part in corpus.placed:
        parts[part].add(person)
    return Split(**{part: tuple(sorted(people)) for part, people in parts.items()})


def _by_corpus(windows: Windows) -> list[list[str]]:
    """A person who is in several corpora counts in the first, by name."""
    homes: dict[str, str] = {}
    for corpus, person in sorted(set(zip(windows.corpora, windows.patients, strict=True))):
        homes.setdefault(str(person), corpus)
    groups = defaultdict(list)
    for person, corpus in homes.items():
        groups[corpus].append(person)
    return list(groups.values())


def _shuffled(windows: Windows, seed: int) -> list[str]:
    """People in random order, but grouped by their rarest class and then by corpus."""
    pairs = set(zip(windows.patients.tolist(), windows.labels.tolist(), strict=True))
    people_with = np.bincount([label for _, label in pairs])
    rarest: dict[str, tuple[int, int]] = {}
    for person, label in pairs:
        rarity = (int(people_with[label]), label)
        rarest[person] = min(rarity, rarest.get(person, rarity))
    rng = np.random.default_rng(seed)
    people = [str(person) for group in _by_corpus(windows) for person in rng.permutation(group)]
    return sorted(people, key=rarest.__getitem__)

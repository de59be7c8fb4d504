"""The options and the closing lines that `train` and `calibrate` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from eegcp_ui.bundle import Bundle
    from eegcp_ui.corpora.corpus import Corpus, Task

Corpora = Annotated[
    list[str], typer.Argument(help="Folders of labelled EDFs, TUEV, TUAB, or 'simulated'.")
]
Out = Annotated[Path, typer.Option(help="A new folder for the bundle.")]
Classes = Annotated[str, typer.Option(help="The classes, with commas; by default, all labels.")]
Background = Annotated[str | None, typer.Option(help="The class of EEG that has no label.")]
Pairs = Annotated[str, typer.Option(help="The pairs to read, as in Fpz-Cz,Pz-Oz.")]
Window = Annotated[int | None, typer.Option(min=2, max=120, help="Seconds in a window.")]
Rate = Annotated[int | None, typer.Option(min=16, max=1024, help="The model's rate in Hz.")]


def names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (name.strip() for name in text.replace(";", ",").split(","))))


def task(classes: str, background: str | None, pairs: str, window_s: int | None) -> "Task":
    from eegcp_ui.corpora.corpus import Task
    from eegcp_ui.recording.electrodes import split_label

    spelt = ["-".join(split_label(pair) or [pair]) for pair in names(pairs)]
    return Task(names(classes), background, tuple(dict.fromkeys(spelt)), window_s)


def warn_of_ignored_labels(corpus: "Corpus") -> None:
    if corpus.ignored_labels:
        labels = ", ".join(map(repr, corpus.ignored_labels))
        typer.echo(
            f"Windows labelled {labels} are left out: that is none of the classes.", err=True
        )


def describe(bundle: "Bundle") -> None:
    card, labels = bundle.card, bundle.bank.labels
    people = ", ".join(f"{len(group)} {part}" for part, group in vars(card.splits).items())
    windows = ", ".join(f"{(labels == i).sum()} {name}" for i, name in enumerate(card.classes))
    lines = [f"Wrote {bundle.folder}", f"People: {people}", f"Bank: {windows}", card.figures.how]
    lines += [f"AUC within {corpus}: {auc:.3f}" for corpus, auc in card.figures.auc.items()]
    lines += [
        f"NCP's coverage of {it.class_name} at α = 0.1: {it.mean:.2f} ({it.low:.2f}–{it.high:.2f})"
        for it in card.figures.coverage
        if (it.method, it.alpha) == ("ncp", 0.1)
    ]
    typer.echo("\n".join(lines))

"""`eegcp calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from eegcp_ui.cli import corpus_options as options
from eegcp_ui.errors import BundleError


def calibrate(
    corpora: options.Corpora,
    out: options.Out,
    model: Annotated[
        str | None, typer.Option(help="A bundle's name or folder.", show_default="seizure")
    ] = None,
    background: options.Background = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(
            help="In place of --model, PyHealth's ContraWR; the options below describe it."
        ),
    ] = None,
    classes: options.Classes = "",
    pairs: options.Pairs = "",
    window: options.Window = None,
    rate: options.Rate = None,
) -> None:
    """Fit a trained model's sets to your own patients, and write a bundle."""
    from eegcp_ui.bundle.building import calibrate_bundle, import_bundle
    from eegcp_ui.bundle.bundle import check_free, load_bundle
    from eegcp_ui.cli.progress import progress_bar
    from eegcp_ui.corpora.corpus import Task
    from eegcp_ui.corpora.readers import read_corpora

    check_free(out)
    if model if checkpoint else (classes or pairs or window or rate):
        raise BundleError(
            "Give either --model, or --checkpoint with its --classes, --pairs, --window and --rate."
        )
    task = options.task(classes, background, pairs, window)
    with progress_bar() as report:
        if checkpoint:
            corpus = read_corpora(corpora, task)
            options.warn_of_ignored_labels(corpus)
            bundle = import_bundle(checkpoint, corpus, task, rate, out, report)
        else:
            trained = load_bundle(model or "seizure")
            spec = trained.card.input
            corpus = read_corpora(
                corpora, Task(trained.card.classes, background, spec.pairs, spec.window_s)
            )
            options.warn_of_ignored_labels(corpus)
            bundle = calibrate_bundle(trained, corpus, out, report)
    options.describe(bundle)

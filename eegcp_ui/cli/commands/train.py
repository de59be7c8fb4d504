"""`eegcp train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from eegcp_ui.cli import corpus_options as options
from eegcp_ui.errors import BundleError


def train(
    corpora: options.Corpora,
    out: options.Out,
    classes: options.Classes = "",
    background: options.Background = None,
    pairs: options.Pairs = "",
    window: options.Window = None,
    rate: options.Rate = None,
    network: Annotated[
        Literal["shared", "plain"], typer.Option(help="One encoder for all pairs, or the paper's.")
    ] = "shared",
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the split and the weights.")] = 0,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="Batches to train on; by default, by the corpus's size."),
    ] = None,
    recipe: Annotated[
        str | None,
        typer.Option(help="Rebuild 'seizure' or 'sleep', from a folder of the public corpora."),
    ] = None,
) -> None:
    """Train ContraWR on labelled EEG, calibrate it on other patients, and write a bundle."""
    from eegcp_ui.bundle.building import train_bundle
    from eegcp_ui.bundle.bundle import check_free
    from eegcp_ui.bundle.examples import input_of
    from eegcp_ui.bundle.recipes import rebuild
    from eegcp_ui.cli.progress import progress_bar
    from eegcp_ui.corpora.corpus import Task
    from eegcp_ui.corpora.readers import read_corpora
    from eegcp_ui.corpora.splits import split_for_training

    check_free(out)
    task = options.task(classes, background, pairs, window)
    with progress_bar() as report:
        if recipe:
            if len(corpora) > 1 or task != Task() or rate or seed or steps or network != "shared":
                raise BundleError("A recipe takes one folder and --out, and no other option.")
            bundle = rebuild(recipe, Path(corpora[0]), out, report)
        else:
            corpus = read_corpora(corpora, task)
            options.warn_of_ignored_labels(corpus)
            split, spec = split_for_training(corpus, seed), input_of(corpus, network, rate)
            bundle = train_bundle(
                corpus, split, network, spec, out, seed=seed, steps=steps, report=report
            )
    options.describe(bundle)

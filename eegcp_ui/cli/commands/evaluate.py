"""`eegcp evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from eegcp_ui.cli import corpus_options as options
from eegcp_ui.errors import EegcpError


def evaluate(
    corpora: options.Corpora,
    out: Annotated[Path, typer.Option(help="A folder for the report and its tables.")],
    split: Annotated[
        Literal["patient", "random"],
        typer.Option(help="By patient, or the paper's random 60/10/15/15 of the windows."),
    ] = "patient",
    test_on: Annotated[
        list[str] | None,
        typer.Option(help="A corpus to test on, after training and calibrating on the others."),
    ] = None,
    network: Annotated[
        Literal["shared", "plain"], typer.Option(help="One encoder for all pairs, or the paper's.")
    ] = "shared",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Each has a split and a network.")] = 5,
    steps: Annotated[
        int | None,
        typer.Option(min=1, help="Batches to train on; by default, by the corpus's size."),
    ] = None,
    score: Annotated[Literal["lac", "aps"], typer.Option(help="1 − p, or APS.")] = "lac",
    by_class: Annotated[
        bool | None,
        typer.Option(help="Calibrate each class apart. On, but for the paper's network."),
    ] = None,
    weighted: Annotated[
        bool | None,
        typer.Option(help="A vote per patient, as in a bundle. On, but for the paper's network."),
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Include the quarter of people who are set aside.")
    ] = False,
    alpha: Annotated[
        float, typer.Option(min=0.01, max=0.5, help="For the charts that show one α.")
    ] = 0.1,
    classes: options.Classes = "",
    background: options.Background = None,
    pairs: options.Pairs = "",
    window: options.Window = None,
    rate: options.Rate = None,
) -> None:
    """Compare the conformal methods on a corpus, as the paper does. Run it again to resume."""
    from eegcp_ui.app.looks import looks
    from eegcp_ui.bundle.card import ALPHAS, Conformal
    from eegcp_ui.cli.progress import progress_bar
    from eegcp_ui.corpora.corpus import join_corpora
    from eegcp_ui.corpora.readers import read_corpora
    from eegcp_ui.study import wording
    from eegcp_ui.study.evaluation import run_study
    from eegcp_ui.study.report import write_report
    from eegcp_ui.study.results import Design, check_folder

    if alpha not in ALPHAS:
        raise EegcpError("--alpha must be a whole number of hundredths, such as 0.05.")
    if test_on and split == "random":
        raise EegcpError("--test-on keeps patients apart, so it cannot go with --split random.")
    task = options.task(classes, background, pairs, window)
    parts = [read_corpora(names, task) for names in (corpora, test_on) if names]
    corpus = join_corpora(parts)
    options.warn_of_ignored_labels(corpus)
    as_a_bundle = network == "shared"
    design = Design(
        split="transfer" if test_on else split,
        test_corpora=tuple(sorted(set(parts[-1].windows.corpora.tolist()))) if test_on else (),
        architecture=network,
        sfreq=rate,
        steps=steps,
        seeds=seeds,
        conformal=Conformal(score=score, by_class=as_a_bundle if by_class is None else by_class),
        weighted=as_a_bundle if weighted is None else weighted,
        everyone=everyone,
    )
    check_folder(out, design, corpus)
    with progress_bar() as report:
        results = run_study(corpus, design, report)
        report("Writing the report", 0)
        results.save(out)
        write_report(results, out, alpha, looks(corpus.classes, corpus.background))
    table = wording.methods_table(results, alpha)[["Method", "Coverage", "Set size", "Empty"]]
    lines = [wording.description(results.about), wording.skill_line(results.about)]
    typer.echo("\n".join([*lines, f"At α = {alpha:g}:", table.to_string(index=False)]))
    typer.echo(f"Wrote {out / 'report.html'} and its tables.")

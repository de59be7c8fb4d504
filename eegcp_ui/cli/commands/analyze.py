from pathlib import Path
from typing import Annotated

import typer

from eegcp_ui.errors import EegcpError, RecordingError


def analyze(
    paths: Annotated[
        list[Path], typer.Argument(metavar="FILE|FOLDER...", help="EDF or BDF files, or folders.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    model: Annotated[
        str, typer.Option(metavar="NAME|PATH", help="A shipped bundle, or a bundle's folder.")
    ] = "seizure",
    alpha: Annotated[
        float, typer.Option(help="The share of true labels that sets may miss.")
    ] = 0.1,
) -> None:
    """Write each recording's sets, window by window, and its events."""
    from eegcp_ui.bundle import load_bundle
    from eegcp_ui.cli.progress import progress_bar
    from eegcp_ui.review.batch import analyze_file, recordings_in

    if not 0 < alpha < 1:
        raise EegcpError(f"--alpha must be between 0 and 1, not {alpha:g}.")
    if not (files := recordings_in(paths)):
        raise EegcpError(f"There is no EDF or BDF file in {', '.join(map(str, paths))}.")
    bundle = load_bundle(model)
    out.mkdir(parents=True, exist_ok=True)
    written, failures = 0, []
    with progress_bar() as report:
        for done, path in enumerate(files):

            def progress(share: float, done: int = done, path: Path = path) -> None:
                report(f"{done + 1}/{len(files)} {path.name}", (done + share) / len(files))

            try:
                stem, fresh = analyze_file(path, out, bundle, alpha, progress)
            except RecordingError as error:
                failures.append(f"{path}: {error}")
                continue
            written += fresh
            if stem != path.stem:
                print(f"{path} is written as {stem}, since its own name is taken.")
    if len(files) > 1 or not failures:
        skipped = len(files) - written - len(failures)
        typer.echo(f"{written} analysed, {skipped} done before, {len(failures)} failed: see {out}")
    if failures:
        typer.echo("\n".join(failures), err=True)
        raise typer.Exit(1)

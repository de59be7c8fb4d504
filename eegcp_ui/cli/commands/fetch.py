"""`eegcp fetch`."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from eegcp_ui.bundle.fetching.fetch import Failures, Plan

_NAMED_RECORDS = 3


def fetch(
    models: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME|PATH]...", help="Bundles.", show_default="all shipped"),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Download without asking.")] = False,
    base_url: Annotated[
        str | None, typer.Option(help="A mirror of PhysioNet's files.", show_default="PhysioNet")
    ] = None,
) -> None:
    """Download the waveforms of a bank's windows from PhysioNet, to show them as neighbours."""
    from eegcp_ui.bundle import load_bundle, shipped_bundles
    from eegcp_ui.bundle.fetching.fetch import plan_fetch, run_fetch
    from eegcp_ui.bundle.fetching.kept import fetched_folder
    from eegcp_ui.bundle.fetching.origins import PHYSIONET
    from eegcp_ui.cli.progress import progress_bar

    base_url = PHYSIONET if base_url is None else base_url
    bundles = {bundle.key: bundle for bundle in map(load_bundle, models or shipped_bundles())}
    with progress_bar() as report:
        plans = [plan_fetch(bundle, base_url, report) for bundle in bundles.values()]
    if pending := [plan for plan in plans if plan.downloads]:
        for plan in pending:
            _say_size(plan)
        typer.echo(f"From {base_url} into {fetched_folder()}.")
        if not yes:
            typer.confirm("Download?", abort=True)
    for plan in plans:
        with progress_bar() as report:
            failures = run_fetch(plan, report)
        _say_outcome(plan, failures)


def _say_size(plan: "Plan") -> None:
    from rich.filesize import decimal

    card = plan.bundle.card
    kept_bytes = plan.windows * len(card.input.pairs) * card.input.samples * 4
    typer.echo(
        f"{card.name}: {decimal(plan.size_bytes)} to download for {plan.windows:,} windows, "
        f"which take {decimal(kept_bytes)} on disk."
    )
    if not all(download.ranged for download in plan.downloads):
        typer.echo("  The server sends no parts of files, so each is read up to its last window.")


def _say_outcome(plan: "Plan", failures: "Failures") -> None:
    bank = plan.bundle.bank
    here = len(bank) - sum(map(len, failures.values()))
    typer.echo(f"{plan.bundle.card.name}: {here:,} of {len(bank):,} waveforms are here.")
    for reason, rows in failures.items():
        records = sorted(set(bank.records[rows].tolist()))
        more = len(records) - _NAMED_RECORDS
        names = ", ".join(records[:_NAMED_RECORDS]) + f" and {more} more" * (more > 0)
        typer.echo(f"  {len(rows):,} not fetched, as {reason} ({names}).")

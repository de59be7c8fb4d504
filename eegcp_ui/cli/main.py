"""Collects the commands, and turns errors into one line."""

import pkgutil
import sys
from importlib import import_module

import typer

from eegcp_ui.cli import commands
from eegcp_ui.errors import EegcpError

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]


def main(arguments: list[str] | None = None) -> None:
    cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @cli.callback()
    def eegcp() -> None:
        """Review EEG with conformal prediction sets. With no command, `view` runs.

        For research and teaching; not a medical device.
        """

    for name in COMMANDS:
        cli.command()(getattr(import_module(f"{commands.__name__}.{name}"), name))

    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or arguments[0] not in [*COMMANDS, "--help"]:
        arguments = ["view", *arguments]
    try:
        cli(arguments, prog_name="eegcp")
    except (EegcpError, OSError) as error:
        typer.echo(f"eegcp: {error}", err=True)
        raise SystemExit(1) from None

from pathlib import Path
from typing import Annotated

import typer

from eegcp_ui.errors import EegcpError


def view(
    path: Annotated[
        Path,
        typer.Argument(metavar="[FILE|FOLDER]", help="The dashboard reads only within its folder."),
    ] = Path(),
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|PATH", help="A bundle to begin with. May be repeated."),
    ] = None,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Serve only the simulated demo, to each their own.")
    ] = False,
    host: Annotated[
        str | None,
        typer.Option(help="This computer's name or address, for others to reach it by."),
    ] = None,
) -> None:
    """Open the dashboard, on a recording or on a folder of them."""
    if not path.exists():
        raise EegcpError(f"{path} is no file, folder or command: see `eegcp --help`.")
    if classroom and (path != Path() or model):
        raise EegcpError("A classroom serves only the demo: give it no file, folder or model.")
    from eegcp_ui.app import access, server

    access.grant(path, model or [], classroom)
    server.serve(host, port, browser)

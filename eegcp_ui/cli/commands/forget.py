from pathlib import Path
from typing import Annotated

import typer


def forget(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The recording, or any copy of it.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Erase a recording's marks and cached results. The file itself is left as it is."""
    from eegcp_ui.recording import open_recording
    from eegcp_ui.review import forgetting
    from eegcp_ui.review.listing import counted
    from eegcp_ui.review.marks import MarkBook

    sample_hash, book = open_recording(file, require_eeg=False).sample_hash(), MarkBook()
    marks = counted(len(book.marks(sample_hash)), "mark")
    if not yes:
        typer.confirm(f"Erase its {marks} and its cached results for good?", abort=True)
    forgetting.forget(sample_hash, book)
    typer.echo(f"Erased its {marks} and its cached results.")

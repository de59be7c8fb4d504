"""A progress bar for the terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Give a function that takes what is being done, and the share of it that is finished."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("", total=1)

        def report(stage: str, share: float) -> None:
            if not console.is_terminal and escape(stage) != bar.tasks[0].description:
                console.print(stage, markup=False, highlight=False, soft_wrap=True)
            bar.update(task, description=escape(stage), completed=share)

        yield report

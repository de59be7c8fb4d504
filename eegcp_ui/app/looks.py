"""The colour table, in the form that a study's charts take it."""

from collections.abc import Sequence

from eegcp_ui.palette import COLOURS, Colour, class_colours
from eegcp_ui.study.look import Look


def looks(classes: Sequence[str], background: str | None) -> dict[str, Look]:
    """For "light" and for "dark"."""
    series = class_colours([str(place) for place in range(7)], None)
    # The quiet class's own colour is too faint for a dot.
    dots = class_colours(classes, background) | {background or "": COLOURS["muted"]}
    return {
        scheme: Look(
            text=COLOURS["text"][side],
            muted=COLOURS["muted"][side],
            grid=COLOURS["grid"][side],
            panel=COLOURS["panel"][side],
            unsure=COLOURS["unsure"][side],
            series=[colour[side] for colour in series.values()],
            classes=[dots[name][side] for name in classes],
        )
        for side, scheme in enumerate(Colour._fields)
    }

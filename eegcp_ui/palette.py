"""The one colour table. Hues follow Okabe and Ito's set, which colour-blind readers tell apart."""

from collections.abc import Sequence
from typing import NamedTuple

import plotly.colors


class Colour(NamedTuple):
    light: str
    dark: str


COLOURS = {
    "text": Colour("#1c2430", "#e4e9ef"),
    "muted": Colour("#5b6675", "#9aa7b6"),
    "panel": Colour("#ffffff", "#182029"),
    "line": Colour("#d5dbe2", "#333f4c"),
    "grid": Colour("#dbe1e8", "#2e3a47"),
    "accent": Colour("#0b6e75", "#4cc2ca"),
    "left": Colour("#0b5aa6", "#6db7f2"),
    "right": Colour("#b8330f", "#ff9166"),
    "midline": Colour("#2b333d", "#cfd6de"),
    "other": Colour("#00714f", "#58c9a2"),
    "background": Colour("#dde3ea", "#36424f"),
    "unsure": Colour("#9a6b00", "#f0c53d"),
    "unsure-fill": Colour("#fbeeb8", "#4a3f14"),
    "note": Colour("#7a3e9d", "#cfa0ee"),
}

_CLASSES = (
    Colour("#c8400c", "#ff7a45"),
    Colour("#0064a3", "#56b4e9"),
    Colour("#007f5c", "#35c79a"),
    Colour("#b0508a", "#e59cc5"),
    Colour("#3a3f47", "#f1f3f5"),
    Colour("#4d3fb3", "#a79cf7"),
    Colour("#7d5a2b", "#c9a678"),
)


def class_colours(classes: Sequence[str], background: str | None) -> dict[str, Colour]:
    """A colour for each class. The class that needs no reading is the quiet one."""
    loud = [name for name in classes if name != background]
    colours = {name: _CLASSES[i % len(_CLASSES)] for i, name in enumerate(loud)}
    return {name: colours.get(name, COLOURS["background"]) for name in classes}


# Viridis: even in lightness, so it reads in grey too.
SPECTROGRAM = plotly.colors.sequential.Viridis

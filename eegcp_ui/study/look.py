"""The colours and the frame that every chart of a study shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import plotly.graph_objects as go

from eegcp_ui.conformal import METHODS

# Plotly would offer to upload the chart, with its patients' names.
CONFIG = {
    "showSendToCloud": False,
    "displaylogo": False,
    "responsive": True,
    "modeBarButtons": [["toImage", "resetScale2d"]],
    "toImageButtonOptions": {"format": "svg"},
}
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "triangle-down")


@dataclass(frozen=True)
class Look:
    text: str
    muted: str
    grid: str
    panel: str
    unsure: str
    series: Sequence[str]  # for methods and patients
    classes: Sequence[str]

    def colour(self, place: int) -> str:
        return self.series[place % len(self.series)]

    def marker(self, place: int, **more: Any) -> dict[str, Any]:
        """Shape tells series apart where colour does not."""
        return {"color": self.colour(place), "symbol": symbol(place), "size": 7, **more}

    def chart(self, x_title: str, y_title: str, *, height: int = 350) -> go.Figure:
        axis = {
            "gridcolor": self.grid,
            "zeroline": False,
            "automargin": True,
            "title": {"standoff": 10, "font_size": 13},
            "ticklabelstandoff": 4,
        }
        figure = go.Figure()
        figure.update_layout(
            template="none",
            height=height,
            margin={"l": 10, "r": 14, "t": 14, "b": 10},
            font={"color": self.text, "size": 13, "family": "Source Sans, system-ui, sans-serif"},
            paper_bgcolor=self.panel,
            plot_bgcolor=self.panel,
            legend={
                "orientation": "h",
                "x": 0,
                "y": 1.02,
                "yanchor": "bottom",
                "font_size": 12,
                "tracegroupgap": 0,
            },
            hoverlabel={"namelength": -1},
            xaxis=axis,
            yaxis=axis,
        )
        return figure.update_layout(xaxis_title_text=x_title, yaxis_title_text=y_title)

    @property
    def target_line(self) -> dict[str, Any]:
        return {"color": self.muted, "dash": "dot", "width": 1.5}


def symbol(place: int) -> str:
    return _SYMBOLS[place % len(_SYMBOLS)]


def as_text(value: object) -> str:
    """Plotly reads tags and links in its labels."""
    return escape(str(value), quote=False)


def method_title(name: str) -> str:
    """Results may name a method that this release does not have."""
    return METHODS[name].title if name in METHODS else name

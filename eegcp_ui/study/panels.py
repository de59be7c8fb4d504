"""A study's charts with their captions, in the rows that the report and the Compare page show."""

from collections.abc import Callable
from dataclasses import dataclass

import plotly.graph_objects as go

from eegcp_ui.study import charts, map_chart
from eegcp_ui.study.embedding_map import EmbeddingMap
from eegcp_ui.study.look import Look
from eegcp_ui.study.results import Results

SPREAD_NAMES = {"seeds": "range over seeds", "patients": "95% interval over patients"}
_INTERVAL = f"Bars: {SPREAD_NAMES['patients']}."


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    figure: go.Figure


@dataclass(frozen=True)
class Sheet:
    """A study, and how it is to be drawn."""

    results: Results
    alpha: float
    look: Look
    spread: str = "seeds"

    def against_alpha(self) -> list[Panel]:
        return [
            Panel(
                title,
                f"{caption} Bars: {SPREAD_NAMES[self.spread]}.",
                charts.curves(self.results.summary, column, self.spread, self.alpha, self.look),
            )
            for title, column, caption in (
                ("Coverage", "coverage", "The paper's figure 2. The dotted line is 1 − α."),
                ("Set size", "size", "The paper's figure 3. An empty set has size 0."),
                ("Gain over Naive", "gain", "On the same networks and test windows."),
            )
        ]

    def who_is_covered(self) -> list[Panel]:
        people = self.results.tables.by_patient([self.alpha]).query("has_findings")
        background = self.results.about.background
        who = f"test patients with more than {background}" if background else "test patients"
        return [
            self._grouped("class", "", "The dotted line is 1 − α."),
            Panel(
                f"By patient, at α = {self.alpha:g}",
                f"Each seed's {who}.",
                charts.by_patient(people, self.look),
            ),
            self._grouped("corpus", "", "Each has its own people and amplifier."),
        ]

    def kinds_of_set(self) -> list[Panel]:
        summary = self.results.summary
        return [
            Panel(
                f"Kinds of set, at α = {self.alpha:g}",
                "An empty set is shown as it is, and is a miss.",
                charts.set_kinds(summary[summary["alpha"] == self.alpha], self.look),
            ),
            self._grouped("set_size", "Classes in the set", "Empty sets are left out."),
            Panel(
                "NCP's gain, if empty sets were filled",
                f"PyHealth gives NCP's empty sets the top class, but not Naive's. {_INTERVAL}",
                charts.filling(summary, self.alpha, self.look),
            ),
        ]

    def shift(self) -> list[Panel]:
        caption = (
            "The paper's figure 1, for a sample of the first seed's windows. Where test windows "
            "(hollow) lie apart from calibration windows (faint), there is a shift."
        )
        return maps(self.results.map, self.results.about.classes, "Test", caption, self.look)

    def _grouped(self, by: str, axis: str, caption: str) -> Panel:
        rows = self.results.tables.grouped(by, [self.alpha])
        if by == "set_size" and rows[by].any():
            rows = rows[rows[by] > 0]
        return Panel(
            f"By {by.replace('_', ' ')}, at α = {self.alpha:g}",
            f"{caption} {_INTERVAL}",
            charts.by_group(rows, by, self.results.about.methods, axis, self.look),
        )


ROWS: dict[str, Callable[[Sheet], list[Panel]]] = {
    "Against α": Sheet.against_alpha,
    "Who is covered": Sheet.who_is_covered,
    "Kinds of set": Sheet.kinds_of_set,
    "The shift": Sheet.shift,
}


def maps(
    points: EmbeddingMap, classes: tuple[str, ...], new_name: str, caption: str, look: Look
) -> list[Panel]:
    return [
        Panel("Embeddings by class", caption, map_chart.by_class(points, classes, new_name, look)),
        Panel(
            "Embeddings by patient",
            "The same points, with a colour and a shape for each patient. Drag to zoom.",
            map_chart.by_patient(points, new_name, look),
        ),
    ]

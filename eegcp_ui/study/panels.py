"""A study in words, tables and charts: all that the report and the Compare page have in common."""

from dataclasses import dataclass

import plotly.graph_objects as go

from eegcp_ui.study import charts
from eegcp_ui.study.embedding_map import EmbeddingMap
from eegcp_ui.study.look import Look
from eegcp_ui.study.results import Results

SPREAD_NAMES = {"seeds": "range over seeds", "patients": "95% interval over patients"}


@dataclass(frozen=True)
class Panel:
    title: str
    caption: str
    figure: go.Figure


def panels(results: Results, alpha: float, spread: str, look: Look) -> dict[str, list[Panel]]:
    """Rows of charts, each under its heading."""
    summary, tables = results.summary, results.tables
    bars = f"Bars: {SPREAD_NAMES[spread]}."
    interval = f"Bars: {SPREAD_NAMES['patients']}."

    def curves(title: str, column: str, caption: str) -> Panel:
        figure = charts.curves(summary, column, spread, alpha, look)
        return Panel(title, f"{caption} {bars}", figure)

    def grouped(by: str, axis: str, caption: str) -> Panel:
        figure = charts.by_group(tables.grouped(by, [alpha]), by, axis, look)
        return Panel(f"By {by.replace('_', ' ')}", f"{caption} {interval}", figure)

    people = tables.by_patient([alpha]).query("has_findings")
    easy = f", but for those with only {results.about.background}" * bool(results.about.background)
    return {
        "Against α": [
            curves("Coverage", "coverage", "The paper's figure 2. The dotted line is the aim."),
            curves("Set size", "size", "The paper's figure 3. An empty set has size 0."),
            curves("Gain over Naive", "gain", "Paired: the same networks and test windows."),
        ],
        f"Who is covered at α = {alpha:g}": [
            grouped("class", "", "The dotted line is 1 − α."),
            Panel(
                "By patient",
                f"A point for each test patient of each seed{easy}.",
                charts.by_patient(people, look),
            ),
            grouped("corpus", "", "Each corpus has its own people and amplifier."),
        ],
        "Empty, one-class and larger sets": [
            Panel(
                "Kinds of set",
                f"At α = {alpha:g}. Empty sets are shown, not repaired.",
                charts.set_kinds(summary[summary["alpha"] == alpha], look),
            ),
            grouped("set_size", "Classes in the set", f"At α = {alpha:g}."),
            Panel(
                "NCP's gain, if empty sets were filled",
                f"PyHealth fills NCP's empty sets with the top class, but not Naive's. {interval}",
                charts.filling(summary, alpha, look),
            ),
        ],
        "The shift between calibration and test": maps(
            results.map,
            results.about.classes,
            "Test",
            "The paper's figure 1, for a sample of the first seed's windows. Where test windows "
            "(outlined) lie apart from calibration windows (faint), there is a shift.",
            look,
        ),
    }


def maps(
    points: EmbeddingMap, classes: tuple[str, ...], new_name: str, caption: str, look: Look
) -> list[Panel]:
    return [
        Panel(
            f"{new_name}, coloured by {by}", text, charts.embedding(points, names, new_name, look)
        )
        for by, names, text in (
            ("class", classes, caption),
            ("patient", None, "The same points. Each patient has a colour and a shape."),
        )
    ]

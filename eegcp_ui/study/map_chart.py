"""Draws an embedding map: bank windows as faint dots, and new ones hollow."""

from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from eegcp_ui.study.embedding_map import EmbeddingMap
from eegcp_ui.study.look import Look, as_text, symbol


class _Style(NamedTuple):
    name: str
    colour: str
    shape: str


def by_class(
    points: EmbeddingMap, classes: tuple[str, ...], new_name: str, look: Look
) -> go.Figure:
    styles = {i: _Style(name, look.classes[i], symbol(i)) for i, name in enumerate(classes)}
    styles[-1] = _Style("no label", look.text, "circle")
    figure = _chart(points, [styles[label] for label in points.labels], new_name, look)
    for label, style in styles.items():
        if label in points.labels:
            _add_key(figure, style.name, color=style.colour, symbol=style.shape, size=9)
    return figure


def by_patient(points: EmbeddingMap, new_name: str, look: Look) -> go.Figure:
    styles = {
        name: _Style(name, look.colour(place), symbol(place // len(look.series)))
        for place, name in enumerate(np.unique(points.patients))
    }
    if len(new := np.unique(points.patients[points.is_new])) == 1:
        styles[new[0]] = _Style(new[0], look.text, "circle")
    return _chart(points, [styles[name] for name in points.patients], new_name, look)


def _chart(points: EmbeddingMap, styles: list[_Style], new_name: str, look: Look) -> go.Figure:
    x_title, y_title = (
        f"Component {axis} ({share:.0%} of variance)"
        for axis, share in enumerate(points.variance_shares, start=1)
    )
    figure = look.chart(x_title, y_title, height=440)
    for is_new, name, fill, marker in (
        (False, "Calibration", "", {"size": 6, "opacity": 0.3}),
        (True, new_name, "-open", {"size": 7, "line_width": 1.3}),
    ):
        rows = np.flatnonzero(points.is_new == is_new)
        figure.add_scatter(
            name=name,
            legendgroup=name,
            showlegend=False,
            x=points.places[rows, 0],
            y=points.places[rows, 1],
            mode="markers",
            marker=marker,
            marker_color=[styles[row].colour for row in rows],
            marker_symbol=[styles[row].shape + fill for row in rows],
            text=[as_text(styles[row].name) for row in rows],
            hovertemplate="%{text}",
        )
        _add_key(figure, name, color=look.text, symbol=f"circle{fill}", **marker)
    return figure.update_xaxes(showticklabels=False).update_yaxes(showticklabels=False)


def _add_key(figure: go.Figure, name: str, **marker: object) -> None:
    figure.add_scatter(
        x=[None], y=[None], mode="markers", marker=marker, name=as_text(name), legendgroup=name
    )

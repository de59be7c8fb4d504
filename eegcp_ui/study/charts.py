"""The charts of a study, from the tables of `tables.Tables`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from eegcp_ui.study.look import Look, as_text, method_title

# A column's suffixes for the two ends of its error bar.
SPREADS = {"seeds": ("_seed_min", "_seed_max"), "patients": ("_low", "_high")}
_ALPHAS_WITH_BARS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.48)
_AXES = {
    "coverage": ("Coverage", ".0%"),
    "size": ("Mean set size", ".1f"),
    "gain": ("Coverage minus Naive's", "+.1~%"),
}


def curves(summary: pd.DataFrame, column: str, spread: str, alpha: float, look: Look) -> go.Figure:
    """`column` against α for each method, with error bars at a few α."""
    figure = _against_alpha(column, alpha, look)
    methods = summary["method"].unique()
    for place, method in enumerate(methods):
        rows = summary[summary["method"] == method]
        nudge = 0.004 * (place - (len(methods) - 1) / 2)
        _add_curve(figure, rows, column, spread, nudge, method_title(method), look.marker(place))
    if column == "coverage":
        ends = summary["alpha"].agg(["min", "max"])
        figure.add_scatter(
            x=ends, y=1 - ends, mode="lines", name="1 − α", line=look.target_line, showlegend=False
        )
    return figure


def filling(summary: pd.DataFrame, alpha: float, look: Look) -> go.Figure:
    """NCP's gain over Naive under three rules for empty sets."""
    figure = _against_alpha("gain", alpha, look)
    rules = {
        "gain_filled": "NCP's filled",
        "gain": "Neither",
        "gain_both_filled": "Both filled",
    }
    for place, (column, name) in enumerate(rules.items()):
        rows, marker = summary[summary["method"] == "ncp"], look.marker((6, 1, 4)[place])
        _add_curve(figure, rows, column, "patients", 0.004 * (place - 1), name, marker)
    return figure


def set_kinds(rows: pd.DataFrame, look: Look) -> go.Figure:
    """The shares of empty, one-class and larger sets, from the summary at one α."""
    figure = look.chart("Share of windows", "")
    kinds = (
        ("Empty", rows["empty"], look.text, look.panel),
        ("One class", rows["single"], look.grid, look.text),
        ("Several", 1 - rows["empty"] - rows["single"], look.unsure, look.panel),
    )
    for name, shares, colour, ink in kinds:
        figure.add_bar(
            name=name,
            x=shares,
            y=[as_text(method_title(method)) for method in rows["method"]],
            orientation="h",
            marker_color=colour,
            text=[f"{share:.0%}" if share >= 0.06 else "" for share in shares],
            textposition="inside",
            insidetextanchor="middle",
            textfont_color=ink,
            textangle=0,
            hovertemplate="%{y}: %{x:.1%}",
        )
    figure.update_layout(barmode="stack", legend_traceorder="normal", yaxis_autorange="reversed")
    return figure.update_xaxes(tickformat=".0%", range=[0, 1])


def by_group(
    rows: pd.DataFrame, by: str, methods: Sequence[str], title: str, look: Look
) -> go.Figure:
    """Each method's coverage in each group, at one α."""
    figure = _at_one_alpha(rows, title, look)
    groups = list(rows[by].unique())
    for place, method in enumerate(methods):
        own = rows[rows["method"] == method]
        nudge = 0.6 * (place - (len(methods) - 1) / 2) / len(methods)
        figure.add_scatter(
            name=as_text(method_title(method)),
            x=[groups.index(group) + nudge for group in own[by]],
            y=own["coverage"],
            error_y=_error_bars(own, "coverage", "patients"),
            mode="markers",
            marker=look.marker(place),
            customdata=own[["windows", "patients", "size"]],
            hovertemplate="%{y:.1%} of %{customdata[0]:,} windows, %{customdata[1]} patients"
            "<br>mean set size %{customdata[2]:.2f}",
        )
    return _with_columns(figure, groups)


def by_patient(rows: pd.DataFrame, look: Look) -> go.Figure:
    """A point for each patient and seed, at one α."""
    figure, methods = _at_one_alpha(rows, "", look), rows["method"].unique()
    for place, method in enumerate(methods):
        own = rows[rows["method"] == method]
        figure.add_scatter(
            name=as_text(method_title(method)),
            # The same jitter for each method, so that a patient keeps their place.
            x=place + np.random.default_rng(0).uniform(-0.3, 0.3, len(own)),
            y=own["coverage"],
            mode="markers",
            marker=look.marker(place, size=6, opacity=0.65),
            text=[
                f"{as_text(row.patient)}, seed {row.seed}: {row.windows:,} windows"
                for row in own.itertuples()
            ],
            hovertemplate="%{y:.1%} · %{text}",
            showlegend=False,
        )
    figure.update_xaxes(tickangle=0, tickfont_size=11)
    return _with_columns(figure, [method_title(method) for method in methods])


def _against_alpha(column: str, alpha: float, look: Look) -> go.Figure:
    title, ticks = _AXES[column]
    figure = look.chart("α", title)
    figure.add_shape(
        type="line", x0=alpha, x1=alpha, y0=0, y1=1, yref="paper", line_color=look.muted,
        line_width=1, layer="below",
    )  # fmt: skip
    figure.update_yaxes(tickformat=ticks, hoverformat=".3f")
    return figure.update_layout(hovermode="x unified", xaxis_range=[0, 0.505], xaxis_dtick=0.1)


def _add_curve(
    figure: go.Figure,
    rows: pd.DataFrame,
    column: str,
    spread: str,
    nudge: float,
    name: str,
    marker: dict[str, Any],
) -> None:
    shared = {"name": as_text(name), "legendgroup": name}
    line = {"color": marker["color"], "width": 1.8}
    figure.add_scatter(
        x=rows["alpha"], y=rows[column], mode="lines", line=line, showlegend=False, **shared
    )
    barred = rows[rows["alpha"].isin(_ALPHAS_WITH_BARS)]
    figure.add_scatter(
        x=barred["alpha"] + nudge,
        y=barred[column],
        error_y=_error_bars(barred, column, spread),
        mode="markers",
        marker=marker,
        hoverinfo="skip",
        **shared,
    )


def _error_bars(rows: pd.DataFrame, column: str, spread: str) -> dict[str, Any]:
    low, high = (rows[column + suffix] for suffix in SPREADS[spread])
    value = rows[column]
    return {"array": high - value, "arrayminus": value - low, "width": 0, "thickness": 1.2}


def _at_one_alpha(rows: pd.DataFrame, x_title: str, look: Look) -> go.Figure:
    figure, target = look.chart(x_title, "Coverage"), 1 - rows["alpha"].iloc[0]
    figure.add_shape(
        type="line", x0=0, x1=1, xref="paper", y0=target, y1=target, line=look.target_line
    )
    return figure.update_yaxes(tickformat=".0%")


def _with_columns(figure: go.Figure, names: list[Any]) -> go.Figure:
    return figure.update_xaxes(
        tickvals=list(range(len(names))),
        ticktext=[as_text(name) for name in names],
        range=[-0.5, len(names) - 0.5],
        ticklabeloverflow="allow",
        showgrid=False,
    )

"""A study's CSV files, and its report: one HTML file that needs no network."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs

from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.folders import replacing
from eegcp_ui.recording.labels.table import as_text
from eegcp_ui.study import wording
from eegcp_ui.study.look import CONFIG, Look
from eegcp_ui.study.panels import ROWS, Sheet
from eegcp_ui.study.results import Results
from eegcp_ui.study.tables import GROUPINGS

# At every α, a large corpus would have millions of rows of patients.
_PATIENT_ALPHAS = (0.01, 0.05, 0.1, 0.2)


def csv_tables(results: Results, alpha: float) -> dict[str, pd.DataFrame]:
    tables = results.tables
    return {
        "summary": results.summary,
        **{f"by_{by}": tables.grouped(by, ALPHAS) for by in GROUPINGS},
        "by_patient": tables.by_patient(sorted({alpha, *_PATIENT_ALPHAS})),
        "auc": pd.DataFrame(skill.model_dump() for skill in results.about.skill),
    }


def csv_text(table: pd.DataFrame) -> str:
    names = table.columns.intersection(["patient", "corpus", "class"])
    table = table.assign(**{column: table[column].map(as_text) for column in names})
    text: str = table.to_csv(index=False, float_format="%.4g")
    return text


def html_report(results: Results, alpha: float, looks: Mapping[str, Look]) -> str:
    """`looks` has "light" and "dark"; the reader's browser chooses."""
    drawn = {
        scheme: {heading: row(Sheet(results, alpha, look)) for heading, row in ROWS.items()}
        for scheme, look in looks.items()
    }
    figures = {
        scheme: [json.loads(panel.figure.to_json()) for row in rows.values() for panel in row]
        for scheme, rows in drawn.items()
    }
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    return environment.get_template("report.html").render(
        wording=wording,
        about=results.about,
        alpha=alpha,
        table=wording.methods_table(results, alpha),
        sections=drawn["light"],
        looks=looks,
        figures=figures,
        config=CONFIG,
        plotly=get_plotlyjs(),
    )


def write_report(results: Results, folder: Path, alpha: float, looks: Mapping[str, Look]) -> None:
    texts = {f"{name}.csv": csv_text(table) for name, table in csv_tables(results, alpha).items()}
    for name, text in (texts | {"report.html": html_report(results, alpha, looks)}).items():
        with replacing(folder / name) as draft:
            draft.write_text(text, encoding="utf-8")

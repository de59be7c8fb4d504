"""The Models page: the choice of bundle, and each one's card in plain words."""

import shlex

import streamlit as st

from eegcp_ui.app import session
from eegcp_ui.app.bundles import bundle_for, offered
from eegcp_ui.app.text import plain, show_error
from eegcp_ui.app.view import View
from eegcp_ui.bundle import Bundle, Card
from eegcp_ui.bundle.card import ALPHAS
from eegcp_ui.bundle.fetching.stock import take_stock
from eegcp_ui.conformal import METHODS
from eegcp_ui.errors import EegcpError, RecordingError
from eegcp_ui.model.spec import check_suits

_TILES_IN_A_ROW = 3
_SPLITS = {
    "training": "for training",
    "validation": "for tuning",
    "calibration": "in the bank that calibrates its sets",
    "test": "only for testing",
}


def show() -> None:
    # The demonstration's model goes last, behind those for real EEG.
    names, bundles = sorted(offered(), key=lambda name: name == session.DEMO_MODEL), {}
    for place, name in enumerate(names):
        if place % _TILES_IN_A_ROW == 0:
            columns = iter(st.columns(min(len(names), _TILES_IN_A_ROW)))
        with next(columns).container(border=True, height="stretch", key=f"model-{place}"):
            try:
                bundles[name] = bundle_for(name)
            except (EegcpError, OSError) as error:
                st.markdown(f"**{plain(name)}**")
                show_error(error)
            else:
                _show_tile(name, bundles[name].card)
    if bundles:
        labels = {name: f"About {plain(name)}" for name in bundles}
        # A new key makes the tabs follow a new choice.
        chosen = session.model()
        tabs = st.tabs(list(labels.values()), default=labels.get(chosen), key=f"tabs {chosen}")
        for tab, (name, bundle) in zip(tabs, bundles.items(), strict=True):
            words, figures = tab.columns(2, gap="large")
            with words:
                _show_words(bundle.card)
                _show_people(bundle)
            with figures:
                _show_figures(name, bundle.card)
                _show_waveforms(name, bundle)


def _show_tile(name: str, card: Card) -> None:
    title, choice = st.columns([3, 2], vertical_alignment="center")
    title.markdown(f"**{plain(card.title)}**  \n:small[:gray[{plain(name)}]]")
    with choice.container(horizontal_alignment="right"):
        if name == session.model():
            st.badge("In use", icon=":material/check:", color="green")
        else:
            st.button("Use this model", f"use {name}", on_click=session.choose_model, args=(name,))
    if card.simulated:
        st.markdown(":orange[Trained on simulated EEG: its sets say nothing of a real patient.]")
    if desk := session.desk():
        try:
            check_suits(desk.recording, card.input)
        except RecordingError as error:
            st.markdown(f":red[**Does not suit {plain(desk.name)}.**] {plain(error)}")
        else:
            made, all_ = sum(map(desk.recording.has, card.input.pairs)), len(card.input.pairs)
            st.markdown(f"Can read {plain(desk.name)}, which has {made} of its {all_} pairs.")


def _show_words(card: Card) -> None:
    spec = card.input
    _section("What it does", plain(card.summary))
    _section("Not meant for", plain(card.not_for))
    _section("Labels", plain(", ".join(card.classes)))
    _section(
        "What it reads",
        f"{spec.window_s} s at a time, every {spec.step_s} s, reduced to {spec.sfreq} Hz. It needs "
        f"at least {spec.min_pairs} of these pairs: {plain(', '.join(spec.pairs))}.",
    )


def _show_waveforms(name: str, bundle: Bundle) -> None:
    stock, total = take_stock(bundle), len(bundle.bank)
    count = {0: "None of the", total: "All"}.get(stock.here, f"{stock.here:,} of the")
    sentences = [f"{count} {total:,} windows of its bank can be drawn on this computer."]
    sentences += [
        f"{len(rows):,} cannot be fetched, as {why}." for why, rows in stock.lacking.items()
    ]
    if stock.here < total:
        sentences.append("The sets do not depend on this.")
    if wanted := sum(map(len, stock.wanted.values())):
        sentences.append(f"To ask PhysioNet for {wanted:,}, run this; it says the size first.")
    _section("Neighbours' waveforms", plain(" ".join(sentences)))
    if wanted:
        st.code(shlex.join(["eegcp", "fetch", str(offered()[name])]), language=None)


def _show_figures(name: str, card: Card) -> None:
    figures, desk = card.figures, session.desk()
    view = desk.view if desk else View()
    _section(f"How well it did{' on simulated EEG' * card.simulated}", plain(figures.how))
    methods = {method: METHODS[method].title for method in view.comparison.methods}
    if figures.coverage:
        alpha = st.select_slider(
            "α, the share of windows whose set may miss", ALPHAS, view.alpha, key=f"α {name}"
        )
        st.table(_coverage_table(card, methods, alpha), border="horizontal", hide_index=True)
        st.caption(
            f"How often the set held the true label, against an aim of {1 - alpha:.0%}: the mean "
            "over patients, and the worst to the best. Nothing is promised for one patient."
        )
    facts = []
    if sizes := [
        f"{figures.set_size[m]:.2f} with {t}" for m, t in methods.items() if m in figures.set_size
    ]:
        facts.append(
            f"At α = 0.1, the mean number of labels in a set was {' and '.join(sizes)}; "
            "an empty set counts as all."
        )
    if figures.accuracy is not None:
        facts.append(f"The likeliest label was right in {figures.accuracy:.0%} of windows.")
    if figures.auc:
        each = ", ".join(f"{auc:.2f} in {corpus}" for corpus, auc in figures.auc.items())
        facts.append(f"The AUC (0.5 is chance, 1 is perfect) was {each}.")
    st.markdown(plain(" ".join(facts)))


def _coverage_table(card: Card, methods: dict[str, str], alpha: float) -> dict[str, list[str]]:
    cells = {
        (c.method, c.class_name): f"**{c.mean:.0%}** ({c.low:.0%} to {c.high:.0%})"
        for c in card.figures.coverage
        if c.alpha == alpha
    }
    return {"True label": [plain(name) for name in card.classes]} | {
        f"Covered by {title}": [cells.get((method, name), "not measured") for name in card.classes]
        for method, title in methods.items()
    }


def _show_people(bundle: Bundle) -> None:
    card = bundle.card
    splits = {
        role: people for split, role in _SPLITS.items() if (people := getattr(card.splits, split))
    }
    counts = ", ".join(f"{len(people)} {role}" for role, people in splits.items())
    _section(
        "Simulated people" if card.simulated else "People", f"{counts}. Nobody is in two of these."
    )
    if scout := bundle.stored_scout:
        _section("Scout", scout.card.summary)
        splits["for training the scout"] = scout.card.people
    with st.expander("Who had which role"):
        for role, people in splits.items():
            _section(role.capitalize(), plain(", ".join(people)))
    if card.credits:
        st.caption("  \n".join(["**Data and labels**", *map(plain, card.credits)]))


def _section(heading: str, markdown: str) -> None:
    st.markdown(f"**{heading}**  \n{markdown}")

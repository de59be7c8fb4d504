// The selected window: its two sets, why they are what they are, and its neighbours.
import { fill, h } from "../shared/dom.js";
import { latestOnly } from "../shared/requests.js";
import { findingBar } from "./finding.js";
import { chip, nameOf } from "./looks.js";
import { neighbourList } from "./neighbours.js";
import { NO_SET, ONE_CLASS, PENDING } from "./sets.js";
import { drawThresholds } from "./thresholds.js";

const SETTLED_MS = 400; // longer than the wait between pages when a reader flips through them

export function evidencePanel(reader) {
  const { sets, clock } = reader;
  const heading = h("h2", { "data-testid": "window" });
  const probs = h("p.muted.probs");
  const rows = [0, 1].map((side) => h(".row.set", { "data-testid": `set-${side}` }));
  const why = h(".why");
  const chart = h("canvas.chart", { role: "img", "aria-label": "Calibration scores, with both thresholds" });
  const neighbours = neighbourList(reader);
  const finding = findingBar(reader);
  const details = h(".details", {}, why, chart, neighbours.element);
  const panel = h("section.panel.evidence", { "aria-label": "Evidence", "data-testid": "evidence" }, finding.element, h(".row.spread", {}, heading, probs), rows, details);
  /** Whose calibration windows are shown, and for which class; null follows the one that decides. */
  const focus = { side: 1, column: null };
  let shown = null;

  function refocus(changes) {
    Object.assign(focus, changes);
    showSets();
    refresh();
  }

  function showSets() {
    const { model } = sets;
    for (const row of rows) row.hidden = !model;
    if (!model) {
      fill(heading, sets.problem ? "No sets for this recording" : "Analysing…");
      return show(sets.problem && { reason: sets.problem });
    }
    const start_s = sets.selected * model.step_s;
    fill(heading, `${clock.day(start_s)}${clock.at(start_s)} – ${clock.at(start_s + model.window_s)}`);
    rows.forEach((row, side) => {
      const kind = sets.kind(side, sets.selected);
      const members = kind === PENDING || kind === NO_SET ? [] : sets.members(side, sets.selected);
      const words = [members.map((c) => chip(model, c)), kind < ONE_CLASS && h("span.muted", {}, nameOf(model, kind))];
      const tab = row.firstChild ?? h("button.tab", { title: "Show this method’s evidence", onclick: () => refocus({ side }) });
      Object.assign(tab, { textContent: model.titles[side], ariaPressed: focus.side === side });
      while (tab.nextSibling) tab.nextSibling.remove();
      if (!tab.isConnected) row.append(tab);
      row.append(...words.flat().filter(Boolean));
      row.dataset.set = members.map((c) => model.classes[c].name).join("|");
    });
  }

  function show(evidence) {
    shown = evidence;
    const complete = Boolean(evidence?.group);
    chart.hidden = neighbours.element.hidden = !complete;
    details.classList.remove("stale");
    fill(probs, complete && ["model: ", likeliest(sets.model, evidence.probs)]);
    if (!complete) return void fill(why, evidence && h("p", { role: "alert" }, evidence.reason));
    const focused = why.contains(document.activeElement);
    const differ = evidence.sets[0].join() !== evidence.sets[1].join();
    const tabs = sets.model.classes.map(({ name }, column) =>
      h("button.tab", { ariaPressed: column === evidence.column, title: `Explain ${name}`, onclick: () => refocus({ column }) }, name));
    fill(
      why,
      evidence.notes.map((note) => h("p.note", {}, note)),
      h(".row.spread", {}, h("h3", {}, differ ? "Why they differ" : "Why"), h(".row.tabs", {}, tabs)),
      h("p", { "data-testid": "sentence" }, evidence.sentence),
    );
    if (focused) tabs[evidence.column].focus();
    drawThresholds(chart, sets.model, evidence, focus.side);
  }

  const refresh = latestOnly(async () => {
    const { model } = sets;
    if (!model) return;
    const query = { ...sets.selection, ...focus };
    finding.refresh();
    const evidence = await reader.ask("evidence", query);
    if (!evidence || model !== sets.model || query.index !== sets.selected) return;
    show(evidence);
    if (evidence.group) await neighbours.show(evidence, query);
    Object.assign(panel.dataset, { index: evidence.group ? query.index : "", alpha: query.alpha });
  });

  reader.on("selected_s", () => {
    focus.column = null;
    showSets();
    details.classList.add("stale");
    fill(probs);
    reader.later("evidence", reader.paging ? SETTLED_MS : 20, refresh);
  });
  reader.on("model", () => refocus({ column: null }));
  reader.on("marks", finding.refresh);
  reader.on("alpha", () => {
    showSets();
    details.classList.add("stale");
    reader.later("evidence", 150, refresh);
  });
  reader.on("sets", () => {
    showSets();
    if (!shown?.group || sets.progress?.share_done === 1) refresh();
  });
  reader.on("layout", () => {
    showSets();
    if (shown?.group) refresh();
  });
  return panel;
}

function likeliest(model, probs) {
  const order = [...probs.keys()].sort((a, b) => probs[b] - probs[a]);
  const words = order.map((c) => `${model.classes[c].name} ${probs[c].toFixed(2)}`);
  return h("span", { title: words.join(", ") }, words.slice(0, probs.length > 2 ? 3 : 2).join(", "));
}

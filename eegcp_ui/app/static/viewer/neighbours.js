// The calibration windows behind a threshold: the nearest in the panel, and all in a dialog.
import { fill, h } from "../shared/dom.js";
import { latestOnly } from "../shared/requests.js";
import { chip } from "./looks.js";
import { dialog } from "./menus.js";
import { drawWindow } from "./waves.js";

const CARD = 54; // the least height of a card, in pixels
const percent = (weight) => `${(weight * 100).toPrecision(2)}%`;
const verdict = ({ right }) => (right ? "model right" : "model wrong");

export function neighbourList(reader) {
  const { sets } = reader;
  const title = h("h3");
  const all = h("button.link", { onclick: () => showAll(reader, ...current, 0) }, "Show all");
  const cards = h(".cards", { "data-testid": "neighbours" });
  const element = h(".neighbours", {}, h(".row.spread", {}, title, all), cards);
  let current = null;

  function card(place, ...lines) {
    const onclick = () => showAll(reader, ...current, place);
    return h("button.card", { onclick, title: "Compare at full size" }, h(".facts", {}, lines), h("canvas"));
  }

  async function show(evidence, query) {
    current = [evidence, query];
    const { model } = sets;
    const { group } = evidence;
    title.textContent = headline(model, evidence);
    const nearest = group.neighbours.slice(0, Math.max(1, Math.floor(cards.clientHeight / CARD) - 1));
    const waves = await reader.askPacked("waves", { ...query, rows: nearest.map(({ row }) => row) });
    if (!waves || model !== sets.model || current?.[0] !== evidence) return;
    const pairs = waves.liveliest;
    const style = { ...waves, model, pairs };
    const focused = [...cards.children].indexOf(document.activeElement);
    fill(
      cards,
      card(
        0,
        h("b", {}, "This window"),
        h("p.muted", {}, `${model.pairs[pairs[0]]} to ${model.pairs[pairs.at(-1)]}`),
        h("p.muted", {}, `rows ${waves.row_uv} µV apart, in all`),
      ),
      nearest.map((one, place) =>
        card(
          place,
          h("p", {}, chip(model, one.label), ` ${one.patient}`),
          h("p.muted", {}, `score ${one.score.toFixed(2)} · ${verdict(one)}`),
          h("p.muted", {}, `weight ${percent(one.weight)} · dist. ${one.distance.toFixed(2)}`),
        )),
    );
    cards.children[focused]?.focus();
    cards.querySelectorAll("canvas").forEach((canvas, place) => {
      if (waves.windows[place]) drawWindow(canvas, style, waves.windows[place]);
      else canvas.replaceWith(h("p.muted.absent", {}, source(nearest[place - 1]), h("br"), model.no_waveform));
    });
  }
  // The room for cards changes with the sentence above them, and with the episode's bar.
  const sizes = new ResizeObserver(() => current && sets.model && cards.clientHeight && show(...current));
  sizes.observe(cards);
  reader.signal.addEventListener("abort", () => sizes.disconnect());
  reader.on("model", () => (current = null));
  return { element, show };
}

function headline(model, { group }) {
  const kind = [model.simulated && "simulated", group.label !== null && model.classes[group.label].name].filter(Boolean).join(" ");
  return `Nearest of ${group.size} ${kind} windows (${group.patients} people)`;
}

const source = ({ record, second }) => (second === null ? record : `${record} at ${Math.round(second)} s`);

function showAll(reader, evidence, query, chosen) {
  const { model } = reader.sets;
  const { group, thresholds } = evidence;
  const [own, other] = [0, 1].map(() => h("canvas"));
  const caption = h("h3");
  const absent = h("p.muted");

  const draw = latestOnly(async () => {
    const one = group.neighbours[chosen];
    const waves = await reader.askPacked("waves", { ...query, rows: one ? [one.row] : [] });
    if (!waves) return;
    const style = { ...waves, model, pairs: [...model.pairs.keys()], labelled: true };
    drawWindow(own, style, waves.windows[0]);
    fill(caption, one && [chip(model, one.label), ` ${one.patient}, ${source(one)}`]);
    other.hidden = !waves.windows[1];
    fill(absent, other.hidden && model.no_waveform_help);
    if (waves.windows[1]) drawWindow(other, style, waves.windows[1]);
  });

  const rows = group.neighbours.map((one, place) => {
    const choose = () => {
      chosen = place;
      draw();
    };
    const radio = h("input", { type: "radio", name: "neighbour", checked: place === chosen, autofocus: place === chosen, onchange: choose, "aria-label": `Neighbour ${place + 1}` });
    const cells = [radio, model.classes[one.label].name, one.patient, one.distance.toFixed(3), `${(one.weight * 100).toFixed(3)}%`, one.score.toFixed(4), one.right ? "right" : "wrong"];
    return h("tr", { onclick: () => radio.click() }, cells.map((cell) => h("td", {}, cell)));
  });
  const head = h("tr", {}, ["", "Label", "Patient", "Distance", "Weight", "Score", "Model"].map((name) => h("th", {}, name)));
  const rule =
    `${model.titles[query.side]}’s threshold, ${thresholds[query.side].text}, is the lowest score at which these weights, ` +
    `summed in order of score, reach the level ${group.level.toFixed(5)}.` +
    (group.tie_score === null ? "" : ` They meet it exactly, so the tie-break picks the threshold nearest to ${group.tie_score.toFixed(4)}.`) +
    (group.size > rows.length ? ` The nearest ${rows.length} are listed.` : "");
  dialog(
    reader,
    headline(model, evidence),
    h("p.muted", {}, `${rule} Neighbours justify the threshold, not the diagnosis.`),
    h(
      ".comparison",
      {},
      h(".scrolls", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, rows))),
      h(".side", {}, h("h3", {}, "This window, as the model gets it and sees it"), own),
      h(".side", {}, caption, absent, other),
    ),
  );
  draw();
}

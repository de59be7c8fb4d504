// The keyboard. One table gives both what the keys do and the list that "?" shows.
import { h } from "../shared/dom.js";
import { dialog } from "./menus.js";

function step(reader, setting, count) {
  const choices = reader.about.choices[setting];
  reader.update({ [setting]: choices[choices.indexOf(reader.view[setting]) + count] ?? reader.view[setting] });
}

const KEYS = [
  ["← →", "Back or forward a page", { ArrowLeft: (r) => r.turnPages(-1), ArrowRight: (r) => r.turnPages(1) }],
  ["Shift ← →", "Back or forward a second", {
    "Shift ArrowLeft": (r) => r.turnTo(r.view.start_s - 1),
    "Shift ArrowRight": (r) => r.turnTo(r.view.start_s + 1),
  }],
  ["↑ ↓", "Larger or smaller traces", { ArrowUp: (r) => step(r, "uv_per_mm", -1), ArrowDown: (r) => step(r, "uv_per_mm", 1) }],
  ["Home End", "First or last page", { Home: (r) => r.turnTo(0), End: (r) => r.turnTo(r.about.duration_s) }],
  ["Space", "Play or pause", { " ": (r) => r.play(!r.playing) }],
  ["N P", "Next or previous episode", { n: (r) => r.jump("episode", 1), p: (r) => r.jump("episode", -1) }],
  ["U, Shift U", "Next or previous unsure stretch", { u: (r) => r.jump("unsure stretch", 1), "Shift u": (r) => r.jump("unsure stretch", -1) }],
  ["C X", "Confirm or reject the episode", { c: (r) => r.marks.judge("confirm"), x: (r) => r.marks.judge("reject") }],
  ["1 to 9", "Relabel it as that class of the legend", Object.fromEntries([..."123456789"].map((key, c) => [key, (r) => r.marks.judge(c)]))],
  ["M", "Mark the dragged span or the selected window, with a note", { m: (r) => r.marks.draw() }],
  ["Delete", "Remove the mark under the selected window", { Delete: (r) => r.marks.remove(), Backspace: (r) => r.marks.remove() }],
  ["Z, Shift Z", "Undo or redo, with or without Ctrl", { z: (r) => r.marks.undo(), "Shift z": (r) => r.marks.redo() }],
  ["S", "Suggest a window to label", { s: (r) => r.marks.suggest() }],
  ["E", "Export", { e: (r) => r.announce("export") }],
  ["D, Shift D", "Next or previous disagreement", { d: (r) => r.jump("disagreement", 1), "Shift d": (r) => r.jump("disagreement", -1) }],
  [", .", "Select the window before or after", { ",": (r) => r.stepSelection(-1), ".": (r) => r.stepSelection(1) }],
  ["[ ]", "Smaller or larger α", { "[": (r) => step(r, "alpha", -1), "]": (r) => step(r, "alpha", 1) }],
  ["+ − 0", "Zoom the overview in, out, or to the whole", {
    "+": (r) => r.zoom(1 / 3), "=": (r) => r.zoom(1 / 3), "-": (r) => r.zoom(3), 0: (r) => r.zoom(Infinity),
  }],
  ["PgUp PgDn", "Other channels, where not all fit", { PageUp: (r) => r.announce("rows-up"), PageDown: (r) => r.announce("rows-down") }],
  ["G", "Go to a time", { g: (r) => r.announce("go-to") }],
  ["A", "Search the annotations", { a: (r) => r.announce("search") }],
  ["?", "This list", { "?": showKeys }],
];
const ACTIONS = Object.assign({}, ...KEYS.map(([, , actions]) => actions));
const MOUSE = [
  ["Click", "On the traces, select a window; on the overview, go there; on a channel's name, hide it"],
  ["Drag", "Measure time, frequency and amplitude; M then marks that span"],
  ["Wheel", "Zoom the overview"],
];

export function showKeys(reader) {
  const row = ([keys, meaning]) => h("tr", {}, h("th", {}, keys), h("td", {}, meaning));
  dialog(reader, "Keys", h("table.keys", {}, [...KEYS, ...MOUSE].map(row)));
}

function nameOf(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Shift is part of how a sign is typed, so it only tells letters and arrows apart.
  return event.shiftKey && /^([a-z]|Arrow.+)$/.test(key) ? `Shift ${key}` : key;
}

export function listenToKeys(reader) {
  const options = { signal: reader.signal, capture: true };
  let [byPointer, waiting] = [false, null];

  function belongsToControl({ target, key }) {
    if (document.querySelector("dialog[open], [role=dialog], [role=menu], :popover-open")) return true;
    if (target.matches("textarea, input:not([type=range], [type=checkbox])")) return true;
    // A control that was clicked keeps the focus, but the reader expects the keys to page again.
    if (byPointer) return target.matches("select") && CSS.supports("selector(:open)") && target.matches(":open");
    return target.matches("select") || (target.matches("[type=range]") && key.length > 1) || (target.matches("button, a, input") && key === " ");
  }

  addEventListener("pointerdown", () => (byPointer = true), options);
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") byPointer = false;
    const action = ACTIONS[nameOf(event)];
    const command = event.metaKey || event.ctrlKey !== event.altKey; // both at once is AltGr
    if (!action || (command && event.key.toLowerCase() !== "z") || belongsToControl(event)) return;
    event.preventDefault();
    event.stopPropagation();
    // A key waits for a jump before it, so that "N, C" typed quickly confirms the episode jumped to.
    const running = waiting ? waiting.then(() => action(reader)) : action(reader);
    if (!(running instanceof Promise)) return;
    const turn = (waiting = running.finally(() => waiting === turn && (waiting = null)));
  }, options);
}

// The whole recording at a glance: trends, ribbons and a time axis. A click goes there.
import { clamp, line, surface, text } from "../shared/canvas.js";
import { fill, h } from "../shared/dom.js";
import { colour } from "../shared/theme.js";
import { annotationMenu } from "./annotations.js";
import { showKeys } from "./keys.js";
import { legend } from "./looks.js";
import { drawRibbons, GUTTER, MARGIN, ribbonsHeight } from "./ribbons.js";
import { trends } from "./trends.js";

export function overviewPanel(reader) {
  const ribbons = h("canvas.ribbons", { role: "img", "aria-label": "Each window's sets" });
  const axis = h("canvas.axis");
  const cursor = h(".cursor");
  const picture = h(".picture", { "data-testid": "overview" }, trends(reader), ribbons, axis, cursor);
  let size = null;

  const shareAt = (event) => (event.clientX - size.left - GUTTER) / (size.width - GUTTER - MARGIN);
  const timeAt = (event) => reader.span[0] + clamp(shareAt(event), 0, 1) * (reader.span[1] - reader.span[0]);
  const xOf = (time_s) => {
    const [from_s, to_s] = reader.span;
    return GUTTER + clamp((time_s - from_s) / (to_s - from_s), 0, 1) * (size.width - GUTTER - MARGIN);
  };

  function drawAxis() {
    const { pen, width } = surface(axis);
    const [from_s, to_s] = reader.span;
    pen.fillStyle = colour.note;
    for (const { onset_s, duration_s } of reader.annotations) {
      if (onset_s + duration_s < from_s || onset_s > to_s) continue;
      pen.fillRect(xOf(onset_s) - 0.5, 0, Math.max(1.5, xOf(onset_s + duration_s) - xOf(onset_s)), 3);
    }
    pen.font = pen.font.replace("12px", "11px");
    for (const [time_s, label] of reader.clock.ticks(from_s, to_s, width / 110)) {
      line(pen, xOf(time_s), 3, xOf(time_s), 6, colour.muted);
      text(pen, label, xOf(time_s), 12, colour.muted, "center");
    }
  }

  reader.on("layout", () => (size = ribbons.getBoundingClientRect()));
  reader.on("layout zoom annotations", drawAxis);
  reader.on("layout zoom model sets alpha marks", () => {
    if (!size) return;
    ribbons.style.height = `${ribbonsHeight(reader.sets)}px`;
    drawRibbons(ribbons, size, reader);
    reader.root.dataset.alpha = reader.view.alpha;
  });
  reader.on("layout zoom start_s page_s", () => {
    if (!size) return;
    const { start_s, page_s } = reader.view;
    cursor.style.transform = `translateX(${xOf(start_s) - 2}px)`;
    cursor.style.width = `${xOf(start_s + page_s) - xOf(start_s) + 4}px`;
  });

  picture.onpointerdown = (event) => {
    if (event.button) return;
    picture.setPointerCapture(event.pointerId);
    reader.goTo(timeAt(event));
  };
  picture.onpointermove = (event) => picture.hasPointerCapture(event.pointerId) && reader.goTo(timeAt(event));
  picture.onwheel = (event) => {
    event.preventDefault();
    reader.zoom(Math.exp(clamp(event.deltaY, -100, 100) / 200), timeAt(event));
  };
  return h("section.panel.overview", { "aria-label": "Overview" }, picture, footer(reader));
}

function footer(reader) {
  const key = h(".legend");
  reader.on("layout model progress", () => {
    const { model, truth } = reader.sets;
    const far = h("span", { title: "Nothing like these windows was calibrated" }, h("i.far"), "unfamiliar");
    fill(key, model && [...legend(model), far, truth && h("span", {}, h("i.far.missed"), "label missed")]);
  });
  const goTo = h("input", { type: "text", placeholder: "Go to time (G)", "aria-label": "Go to time", size: 11 });
  goTo.onkeydown = async (event) => {
    if (event.key === "Escape") goTo.blur();
    const found = event.key === "Enter" && (await reader.ask("time", { text: goTo.value }));
    if (!found) return;
    reader.goTo(found.time_s);
    goTo.value = "";
    goTo.blur();
  };
  reader.on("go-to", () => goTo.focus());
  const button = (label, sign, onclick) => h("button", { "aria-label": label, title: label, onclick }, sign);
  return h(
    ".row.footer",
    {},
    button("Zoom the overview in", "+", () => reader.zoom(1 / 3)),
    button("Zoom the overview out", "−", () => reader.zoom(3)),
    button("Show the whole recording", "All", () => reader.zoom(Infinity)),
    goTo,
    annotationMenu(reader),
    button("Keys", "?", () => showKeys(reader)),
    status(reader),
    key,
  );
}

/** The analysis's progress while it runs, and what should be known of its sets. */
function status(reader) {
  const bar = h("progress", { max: 1, "aria-label": "Analysis" });
  const words = h("div");
  const toggle = h("button.link", { onclick: () => reader.sets.setRunning(!reader.sets.progress.running) });
  const element = h(".row.status", { "data-testid": "status" }, bar, words, toggle);
  reader.on("layout model progress alpha", () => {
    const { progress, problem, truth, step } = reader.sets;
    const done = progress?.share_done === 1;
    bar.hidden = done || Boolean(problem);
    toggle.hidden = bar.hidden || !progress;
    bar.value = progress?.share_done ?? 0;
    toggle.textContent = progress?.running ? "Cancel" : "Resume";
    const [covered, byClass] = (done && truth?.coverage[step]) || [];
    fill(words, !problem && h("p", {}, progress?.summary ?? "Analysing…"), covered && h("p", { title: byClass }, covered));
    element.dataset.complete = done;
  });
  return element;
}

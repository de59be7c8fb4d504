// The page of traces, and the pointer on it.
import { clamp, surface } from "../shared/canvas.js";
import { h } from "../shared/dom.js";
import { colour } from "../shared/theme.js";
import { drawPage } from "./ink.js";
import { drawFaults, drawMarks, drawRuler, drawSets } from "./overlay.js";
import { Pages } from "./pages.js";
import { paperFor } from "./paper.js";

const SETTLED_MS = 250;

export function tracePanel(reader) {
  const { view, sets } = reader;
  const canvas = h("canvas.measured", { role: "img", "aria-label": "EEG traces", "data-testid": "traces" });
  const overlay = h("canvas", { "data-testid": "overlay" });
  const strip = h("canvas"); // the sets, apart, so that α repaints no more than them
  const selection = h(".selection", { hidden: true });
  const reading = h("output.unseen", { "data-testid": "ruler" });
  const element = h(".paper", {}, selection, canvas, strip, overlay, reading);
  const pages = new Pages(reader, redraw, drawAhead);
  // `paper` belongs to the page that is painted, which lags the view while one is on its way.
  let [size, paper, ruler, faults, skipped] = [null, null, null, [], 0];
  /** The next page's {traces, picture}, drawn while the reader reads this one. */
  let ahead = null;

  function drawAhead(start_s, traces) {
    if (ahead?.traces === traces || !size.width || !size.height) return;
    const sheet = new OffscreenCanvas(0, 0);
    drawPage(surface(sheet, size).pen, paperFor({ view: { ...view, start_s }, montage: reader.montage }, size, skipped), reader, traces);
    dropAhead();
    ahead = { traces, picture: sheet.transferToImageBitmap() };
  }

  function dropAhead() {
    ahead?.picture.close();
    ahead = null;
  }

  function redraw() {
    const traces = size && pages.current(2 * Math.ceil((size.width * devicePixelRatio) / 100) * 100);
    if (!traces) return;
    paper = paperFor(reader, size, skipped);
    skipped = paper.skipped;
    const { pen } = surface(canvas, size);
    if (ahead?.traces === traces) {
      pen.resetTransform();
      pen.drawImage(ahead.picture, 0, 0);
    } else drawPage(pen, paper, reader, traces);
    redrawSets();
    redrawOverlay();
    reader.root.dataset.startS = paper.start_s;
    reader.announce("page");
  }

  function redrawSets() {
    if (!paper) return;
    strip.style.height = `${paper.top}px`;
    const { pen } = surface(strip, { width: size.width, height: paper.top });
    if (sets.model) drawSets(pen, paper, sets);
  }

  function redrawOverlay() {
    if (!paper) return;
    const { pen } = surface(overlay, size);
    selection.hidden = !sets.model;
    if (sets.model) {
      drawFaults(pen, paper, faults);
      const start_s = sets.selected * sets.model.step_s;
      const [left, right] = [start_s, start_s + sets.model.window_s].map((time_s) => clamp(paper.xOf(time_s), paper.left, paper.right));
      selection.style.cssText = `left: ${left}px; width: ${right - left}px; top: ${paper.top}px; height: ${paper.bottom - paper.top}px; background: ${colour.accent}`;
    }
    drawMarks(pen, paper, reader);
    reader.dragged = ruler && [ruler.from.time_s, ruler.to.time_s].sort((a, b) => a - b);
    reading.value = ruler ? drawRuler(pen, paper, ruler) : "";
  }

  async function fetchFaults() {
    if (!sets.model) return;
    const before = faults;
    const span = [view.start_s - view.page_s, view.start_s + 2 * view.page_s];
    faults = (await reader.ask("faults", { comparison: view.comparison, span })) ?? [];
    if (faults.length || before.length) redrawOverlay();
  }

  function scroll(rows) {
    skipped += rows;
    dropAhead();
    redraw();
  }

  reader.on("layout", () => (size = canvas.getBoundingClientRect()));
  reader.on("layout montage hidden uv_per_mm annotations", dropAhead);
  reader.on("layout start_s page_s montage hidden uv_per_mm low_hz high_hz notch_hz", () => {
    ruler = null;
    redraw();
  });
  reader.on("model sets alpha", redrawSets);
  reader.on("model selected_s marks", redrawOverlay);
  reader.on("sets start_s page_s", () => reader.later("faults", SETTLED_MS, fetchFaults));
  reader.on("annotations", redraw);
  reader.on("rows-up", () => scroll(-paper.room));
  reader.on("rows-down", () => scroll(paper.room));

  const pointAt = (event) => {
    const [x, y] = [event.clientX - size.left, event.clientY - size.top];
    return { x, y, time_s: paper.timeAt(clamp(x, paper.left, paper.right)) };
  };
  let pressed = null;
  element.onpointerdown = (event) => {
    if (event.button || !paper?.rows.length) return;
    size = canvas.getBoundingClientRect();
    element.setPointerCapture(event.pointerId);
    [pressed, ruler] = [pointAt(event), null];
  };
  element.onpointermove = (event) => {
    const to = pressed && pointAt(event);
    if (!to || (!ruler && Math.hypot(to.x - pressed.x, to.y - pressed.y) < 4)) return;
    ruler = { from: pressed, to, row: paper.rowAt(pressed.y) };
    redrawOverlay();
  };
  element.onpointerup = () => {
    if (pressed && !ruler) {
      if (pressed.x >= paper.left) reader.update({ selected_s: Math.min(pressed.time_s, reader.about.duration_s) });
      else if (pressed.y > paper.top) reader.update({ hidden: [...view.hidden, paper.rowAt(pressed.y).name] });
      redrawOverlay();
    }
    pressed = null;
  };
  element.onwheel = (event) => paper?.total > paper?.room && scroll(Math.sign(event.deltaY) * 2);
  return element;
}

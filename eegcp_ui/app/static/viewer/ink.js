// Draws a page: its grid, times, gaps, annotations, traces and scale bar.
import { line, text } from "../shared/canvas.js";
import { colour } from "../shared/theme.js";
import { elapsed } from "./clock.js";
import { fillOf } from "./looks.js";
import { PX_PER_MM } from "./paper.js";
import { NO_SET } from "./sets.js";

const inkOf = (row) => colour[row.kind === "eeg" ? (row.side ?? "midline") : "other"];

export function drawPage(pen, paper, reader, traces) {
  grid(pen, paper, reader.clock);
  for (const row of paper.rows) text(pen, row.name, 8, row.y, inkOf(row), "left", paper.left - 12);
  if (paper.total > paper.room) {
    text(pen, `${paper.skipped + 1}–${paper.skipped + paper.room} of ${paper.total} ↕`, 8, paper.bottom + 9, colour.text);
  }
  pen.save();
  pen.beginPath();
  // A clip that cuts through pixels doubles the time to draw.
  const [left, top, right, bottom] = [paper.left, paper.top, paper.right, paper.bottom].map((v) => Math.round(v * devicePixelRatio) / devicePixelRatio);
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  gaps(pen, paper, reader.about.gaps);
  // Lines of one device pixel are the sharpest, and by far the quickest to draw.
  pen.lineWidth = devicePixelRatio < 2 ? 1 / devicePixelRatio : 0.75;
  pen.lineJoin = "bevel";
  const swings = paper.rows.map((row) => polyline(pen, paper, row, traces[row.index]));
  pen.lineWidth = 1;
  annotations(pen, paper, reader.annotations);
  pen.restore();
  // The scale never changes by itself, so say how to change it.
  if (swings.filter((swing) => swing > 1.2 * paper.spacing).length > paper.rows.length / 2) {
    tag(pen, " Large signal: press ↓ to make the traces smaller ", paper.right - 290, paper.bottom - 28, colour.text);
  }
  scaleBar(pen, paper, reader.view.uv_per_mm);
}

function grid(pen, paper, clock) {
  const every = [1, 2, 5, 10, 15, 30].find((step) => step * paper.perSecond > 135) ?? 60;
  for (let time_s = paper.start_s; time_s <= paper.stop_s; time_s++) {
    const x = paper.xOf(time_s);
    line(pen, x, paper.top, x, paper.bottom, colour.grid);
    if ((time_s - paper.start_s) % every || x > paper.right - 110) continue;
    const label = clock.known ? `${clock.at(time_s)}  ${elapsed(time_s)}` : elapsed(time_s);
    line(pen, x, paper.bottom, x, paper.bottom + 14, colour.line);
    text(pen, label, x + 4, paper.bottom + 9, colour.muted);
  }
}

/** Draws a trace, lifting the pen at gaps, and gives its mean distance from its row in pixels. */
function polyline(pen, paper, row, { values, start_s, step_s }) {
  const [x0, dx] = [paper.xOf(start_s), step_s * paper.perSecond];
  let [down, swing] = [false, 0];
  pen.beginPath();
  for (let i = 0; i < values.length; i++) {
    const offset = (values[i] - row.zero) * row.gain;
    const recorded = !Number.isNaN(offset);
    if (recorded) {
      if (down) pen.lineTo(x0 + i * dx, row.y + offset);
      else pen.moveTo(x0 + i * dx, row.y + offset);
      swing += Math.abs(offset);
    }
    down = recorded;
  }
  pen.strokeStyle = inkOf(row);
  pen.stroke();
  return swing / values.length;
}

/** Words on a patch of the panel's colour, so that traces do not run through them. */
export function tag(pen, words, x, y, style) {
  const { width } = pen.measureText(words);
  pen.fillStyle = colour.panel;
  pen.fillRect(x - 2, y - 7, width + 4, 14);
  text(pen, words, x, y, style);
  return x + width + 6;
}

function gaps(pen, paper, spans) {
  for (const [from_s, to_s] of spans) {
    if (to_s <= paper.start_s || from_s >= paper.stop_s) continue;
    const [left, right] = [Math.max(paper.left, paper.xOf(from_s)), Math.min(paper.right, paper.xOf(to_s))];
    Object.assign(pen, { fillStyle: fillOf(pen, null, NO_SET), globalAlpha: 0.3 });
    pen.fillRect(left, paper.top, right - left, paper.bottom - paper.top);
    pen.globalAlpha = 1;
    tag(pen, `Gap, ${+(to_s - from_s).toFixed(2)} s`, left + 6, (paper.top + paper.bottom) / 2, colour.text);
  }
}

function annotations(pen, paper, notes) {
  const ends = [0, 0, 0, 0]; // of the words on each line, so that close annotations stack
  for (const { onset_s, duration_s, text: words } of notes) {
    if (onset_s >= paper.stop_s) break;
    if (onset_s + duration_s < paper.start_s || (duration_s && onset_s + duration_s === paper.start_s)) continue;
    const x = paper.xOf(onset_s);
    const short = words.length > 60 ? `${words.slice(0, 59)}…` : words;
    const left = Math.max(paper.left + 4, Math.min(x + 4, paper.right - pen.measureText(short).width - 2));
    const free = Math.max(0, ends.findIndex((end) => end <= left));
    const y = paper.top + 9 + 16 * free;
    line(pen, x, paper.top, x, paper.bottom, colour.note, [4, 3]);
    if (duration_s) line(pen, x, y + 8, paper.xOf(onset_s + duration_s), y + 8, colour.note);
    ends[free] = tag(pen, short, left, y, colour.note);
  }
}

function scaleBar(pen, paper, uv_per_mm) {
  const microvolts = [1000, 500, 200, 100, 50, 20, 10].find((size) => size / uv_per_mm <= 15);
  const [x, y] = [paper.right - 3, paper.bottom - 2];
  const high = (microvolts / uv_per_mm) * PX_PER_MM;
  const label = `${microvolts} µV`;
  pen.fillStyle = colour.panel;
  pen.fillRect(x - 4, y - high - 2, 7, high + 4);
  pen.fillStyle = colour.text;
  pen.fillRect(x - 1, y - high, 2, high);
  text(pen, label, paper.right, paper.bottom + 9, colour.text, "right");
}

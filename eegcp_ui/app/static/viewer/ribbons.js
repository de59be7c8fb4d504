// The overview's ribbons: every window's set, at any zoom.
import { clamp, line, surface, text } from "../shared/canvas.js";
import { colour, themed } from "../shared/theme.js";
import { fillOf, markColour } from "./looks.js";
import { PENDING } from "./sets.js";

export const GUTTER = 84;
export const MARGIN = 46;
const [ROW, THIN] = [14, 8];
const BIN = 3; // the narrowest mark, in pixels
const LEAST = 6; // and the lowest, where there is room

/** Calls `draw(x, width, first, stop)` for each bin of the windows that are on the overview. */
function eachBin({ sets, span: [from_s, to_s] }, width, draw) {
  const perSecond = width / (to_s - from_s);
  const size = Math.ceil(BIN / (sets.model.step_s * perSecond));
  const xOf = (index) => {
    const x = (sets.centre(index - 0.5) - from_s) * perSecond;
    return Math.round(Math.max(0, Math.min(width, x)));
  };
  const stop = sets.nearest(to_s) + 1;
  for (let first = sets.nearest(from_s); first < stop; first += size) {
    const next = Math.min(stop, first + size);
    const x = Math.min(xOf(first), width - BIN);
    draw(GUTTER + x, Math.max(BIN, xOf(next) - x), first, next);
  }
}

/** Stacks the kinds of set in each bin by their share, giving the rarest a visible height. */
function ribbon(pen, reader, rule, top, width) {
  const { model, kinds, step } = reader.sets;
  const boxes = Array.from({ length: kinds[rule].kinds }, () => []);
  eachBin(reader, width, (x, wide, first, stop) => {
    const counts = kinds[rule].count(first, stop, step);
    const present = counts.reduce((sum, count) => sum + (count > 0), 0);
    const least = Math.min(LEAST, ROW / present);
    let y = top;
    for (let kind = counts.length - 1; kind >= 0; kind--) {
      if (!counts[kind]) continue;
      const high = least + ((ROW - least * present) * counts[kind]) / (stop - first);
      const box = [x, Math.round(y), wide, Math.round(y + high) - Math.round(y)];
      const last = boxes[kind].at(-1);
      if (last && last[0] + last[2] === x && last[1] === box[1] && last[3] === box[3]) last[2] += wide;
      else boxes[kind].push(box);
      y += high;
    }
  });
  boxes.forEach((list, kind) => {
    if (kind === PENDING) return;
    pen.fillStyle = fillOf(pen, model, kind);
    for (const box of list) pen.fillRect(...box);
  });
}

/** A thin bar wherever a tally has a window of kind 1, darker where it has more. */
function ticks(pen, reader, top, width, style, tally, step) {
  pen.fillStyle = style;
  eachBin(reader, width, (x, wide, first, stop) => {
    const [, count] = tally.count(first, stop, step);
    if (!count) return;
    pen.globalAlpha = 0.35 + (0.65 * count) / (stop - first);
    pen.fillRect(x, top, wide, 3);
  });
  pen.globalAlpha = 1;
}

function marks(pen, { marks, sets, span: [from_s, to_s] }, top, width) {
  const xOf = (time_s) => GUTTER + clamp((time_s - from_s) / (to_s - from_s), 0, 1) * width;
  for (const { start_s, stop_s, label } of marks.list) {
    if (stop_s < from_s || start_s > to_s) continue;
    pen.fillStyle = markColour(sets.model, label);
    pen.fillRect(xOf(start_s), top, Math.max(BIN, xOf(stop_s) - xOf(start_s)), THIN);
  }
}

function labels(pen, reader, top, width) {
  const { model, truth } = reader.sets;
  eachBin(reader, width, (x, wide, first, stop) => {
    // The commonest label, but any other before the background.
    const counts = truth.labels.count(first, stop);
    const claims = model.classes.map(({ quiet }, c) => (quiet ? Math.min(0.5, counts[c]) : counts[c]));
    if (!claims.some(Boolean)) return;
    pen.fillStyle = themed(model.classes[claims.indexOf(Math.max(...claims))].colour);
    pen.fillRect(x, top, wide, THIN);
  });
}

export const ribbonsHeight = ({ truth }) => 2 * (ROW + 2) + 4 + (THIN + 3) * (truth ? 2 : 1);

export function drawRibbons(canvas, size, reader) {
  const { sets } = reader;
  const { pen } = surface(canvas, { width: size.width, height: ribbonsHeight(sets) });
  const width = size.width - GUTTER - MARGIN;
  for (const rule of [0, 1]) {
    const top = rule * (ROW + 2);
    line(pen, GUTTER, top + ROW / 2, GUTTER + width, top + ROW / 2, colour.line, [2, 3]);
    if (!sets.model) continue;
    text(pen, sets.model.titles[rule], 8, top + ROW / 2, colour.text, "left", GUTTER - 12);
    ribbon(pen, reader, rule, top, width);
    if (sets.truth) ticks(pen, reader, top + ROW - 3, width, colour.text, sets.truth.misses[rule], sets.step);
  }
  const top = 2 * (ROW + 2) + 5;
  if (sets.model) ticks(pen, reader, top - 5, width, colour.unsure, sets.strangers);
  pen.font = pen.font.replace("12px", "11px");
  text(pen, "Marks", 8, top + THIN / 2, colour.muted);
  line(pen, GUTTER, top + THIN / 2, GUTTER + width, top + THIN / 2, colour.line, [2, 3]);
  marks(pen, reader, top, width);
  if (!sets.truth) return;
  text(pen, "Labels", 8, top + THIN * 1.5 + 3, colour.muted);
  labels(pen, reader, top + THIN + 3, width);
}

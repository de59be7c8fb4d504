// The overview's ribbons: every window's set, at any zoom.
import { line, surface, text } from "../shared/canvas.js";
import { colour } from "../shared/theme.js";
import { fillOf } from "./looks.js";
import { ONE_CLASS, PENDING } from "./sets.js";

export const GUTTER = 84;
export const MARGIN = 46;
const ROW = 14;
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
  const { model } = reader.sets;
  const kindAt = reader.sets.kinds(rule);
  const counts = new Uint32Array(ONE_CLASS + model.classes.length);
  const boxes = Array.from(counts, () => []);
  eachBin(reader, width, (x, wide, first, stop) => {
    counts.fill(0);
    for (let index = first; index < stop; index++) counts[kindAt(index)]++;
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

function unfamiliar(pen, reader, top, width) {
  pen.fillStyle = colour.text;
  eachBin(reader, width, (x, wide, first, stop) => {
    const flags = reader.sets.unfamiliar;
    let count = 0;
    for (let index = first; index < stop; index++) count += flags[index];
    if (!count) return;
    pen.globalAlpha = 0.25 + (0.75 * count) / (stop - first);
    pen.fillRect(x, top, wide, 3);
  });
  pen.globalAlpha = 1;
}

export function drawRibbons(canvas, size, reader) {
  const { pen } = surface(canvas, size);
  const width = size.width - GUTTER - MARGIN;
  const { model } = reader.sets;
  for (const rule of [0, 1]) {
    const top = rule * (ROW + 2);
    line(pen, GUTTER, top + ROW / 2, GUTTER + width, top + ROW / 2, colour.line, [2, 3]);
    if (!model) continue;
    text(pen, model.titles[rule], 8, top + ROW / 2, colour.text, "left", GUTTER - 12);
    ribbon(pen, reader, rule, top, width);
  }
  if (model) unfamiliar(pen, reader, 2 * ROW + 3, width);
}

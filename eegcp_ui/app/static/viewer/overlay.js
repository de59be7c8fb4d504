// What lies over the traces and changes without them: the sets, the selection, bad signal, a ruler.
import { line, text } from "../shared/canvas.js";
import { colour } from "../shared/theme.js";
import { tag } from "./ink.js";
import { fillOf, inkOn, markColour, nameOf } from "./looks.js";
import { ONE_CLASS, UNSURE } from "./sets.js";

const CELL = 14;

/** One cell for each window and method, at the window's middle. */
export function drawSets(pen, paper, sets) {
  const { model } = sets;
  model.titles.forEach((title, rule) => {
    const top = rule * (CELL + 1);
    text(pen, title, 8, top + CELL / 2, colour.text, "left", paper.left - 12);
    for (let index = sets.nearest(paper.start_s); index <= sets.nearest(paper.stop_s); index++) {
      const left = Math.round(Math.max(paper.left, paper.xOf(sets.centre(index - 0.5))));
      const right = Math.round(Math.min(paper.right, paper.xOf(sets.centre(index + 0.5))));
      if (right <= left) continue;
      const kind = sets.kind(rule, index);
      pen.fillStyle = fillOf(pen, model, kind);
      pen.fillRect(left, top, right - left - 1, CELL);
      const members = kind === UNSURE && sets.members(rule, index).map((c) => model.classes[c].name).join("|");
      const name = [members, nameOf(model, kind)].find((it) => it && pen.measureText(it).width <= right - left - 8);
      if (!name) continue;
      const x = (left + right - pen.measureText(name).width) / 2;
      if (kind >= ONE_CLASS) text(pen, name, x, top + CELL / 2, inkOn(model, kind - ONE_CLASS));
      else tag(pen, name, x, top + CELL / 2, colour.text);
    }
  });
}

export function drawMarks(pen, paper, { marks, sets }) {
  for (const { start_s, stop_s, label, note } of marks.list) {
    const [left, right] = [Math.max(paper.left, paper.xOf(start_s)), Math.min(paper.right, paper.xOf(stop_s))];
    if (right <= left) continue;
    const style = markColour(sets.model, label);
    pen.fillStyle = style;
    pen.fillRect(left, paper.bottom - 4, right - left, 4);
    tag(pen, `Marked ${[label, note.slice(0, 60)].filter(Boolean).join(": ")}`, left + 4, paper.bottom - 12, style);
  }
}

export function drawFaults(pen, paper, faults) {
  for (const { pair, start_s, stop_s, fault } of faults) {
    const row = paper.rows.find(({ name }) => name === pair);
    const [left, right] = [Math.max(paper.left, paper.xOf(start_s)), Math.min(paper.right, paper.xOf(stop_s))];
    if (!row || right <= left) continue;
    Object.assign(pen, { fillStyle: colour.muted, globalAlpha: 0.22 });
    pen.fillRect(left, row.y - paper.spacing / 2, right - left, paper.spacing);
    pen.globalAlpha = 1;
    tag(pen, `× ${fault}`, left + 4, row.y, colour.text);
  }
}

/** `ruler` runs from one {time_s, y} to another, and takes its scale from the row where it began. */
export function drawRuler(pen, paper, { from, to, row }) {
  const [x0, x1] = [paper.xOf(from.time_s), paper.xOf(to.time_s)];
  for (const x of [x0, x1]) line(pen, x, paper.top, x, paper.bottom, colour.accent, [2, 2]);
  pen.strokeStyle = colour.accent;
  pen.strokeRect(x0, from.y, x1 - x0, to.y - from.y);
  const length_s = Math.abs(to.time_s - from.time_s);
  const height = Math.abs((to.y - from.y) / row.gain);
  const words = [
    `${length_s.toFixed(length_s < 10 ? 3 : 1)} s`,
    length_s > 0 && `${+(1 / length_s).toPrecision(3)} Hz`,
    `${height < 100 ? +height.toPrecision(3) : Math.round(height)} ${row.range ? row.unit : "µV"}`,
  ].filter(Boolean).join(" · ");
  pen.font = `600 ${pen.font}`;
  const x = Math.min(Math.max(x0, x1) + 8, paper.right - pen.measureText(words).width - 4);
  tag(pen, words, x, Math.max(paper.top + 8, Math.min(from.y, to.y) - 10), colour.text);
  return words;
}

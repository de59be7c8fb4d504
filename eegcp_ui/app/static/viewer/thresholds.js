// From calibration scores to a threshold: their summed weight, the level, and each class's score.
import { clamp, line, surface, text } from "../shared/canvas.js";
import { colour, themed } from "../shared/theme.js";

/** Moves labels apart along their line, so that none overlaps another or leaves the canvas. */
function spread(pen, labels, width) {
  labels.sort((a, b) => a.x - b.x);
  let edge = 0;
  for (const label of labels) {
    label.width = pen.measureText(label.words).width;
    label.left = Math.max(edge, label.x - label.width / 2);
    edge = label.left + label.width + 8;
  }
  edge = width;
  for (const label of labels.toReversed()) {
    label.left = Math.min(label.left, edge - label.width);
    edge = label.left - 8;
  }
  return labels;
}

export function drawThresholds(canvas, model, evidence, side) {
  const { pen, width, height } = surface(canvas);
  const { group, scores, thresholds, column } = evidence;
  const [left, right, top, bottom] = [42, width - 42, 17, height - 20];
  const xOf = (score) => left + clamp(score ?? 1.03, 0, 1.03) * (right - left);
  const yOf = (weight) => bottom - weight * (bottom - top);

  line(pen, left, bottom, right, bottom, colour.muted);
  line(pen, left, top, left, bottom, colour.muted);
  text(pen, "weight", left - 5, (top + bottom) / 2 + 4, colour.muted, "right");
  text(pen, "0", left - 5, bottom - 3, colour.muted, "right");
  text(pen, "score", right + 12, bottom - 3, colour.muted);
  for (const score of [0, 0.25, 0.5, 0.75, 1]) line(pen, xOf(score), bottom - 3, xOf(score), bottom, colour.muted);
  text(pen, "1", right - 2, bottom - 8, colour.muted, "right");
  line(pen, left, yOf(group.level), right, yOf(group.level), colour.muted, [1, 3]);
  text(pen, `level ${group.level.toFixed(3)}`, left + 5, yOf(group.level) + 8, colour.muted);
  text(pen, "1", left - 5, top, colour.muted, "right");

  pen.beginPath();
  pen.moveTo(left, bottom);
  let reached = 0;
  for (const [score, weight] of [...group.curve, [1, group.curve.at(-1)?.[1] ?? 0]]) {
    pen.lineTo(xOf(score), yOf(reached));
    pen.lineTo(xOf(score), yOf((reached = weight)));
  }
  Object.assign(pen, { strokeStyle: colour.accent, lineWidth: 1.8 });
  pen.stroke();
  pen.lineWidth = 1;

  const limits = thresholds.map(({ value, text: number }, rule) => ({
    x: xOf(value), words: `${model.titles[rule]} ${number}`, own: rule === side,
  }));
  for (const { x, left: at, words, own } of spread(pen, limits, width)) {
    line(pen, x, top - 4, x, bottom, own ? colour.accent : colour.text, own ? [] : [4, 3]);
    text(pen, words, at, 6, own ? colour.accent : colour.text);
  }

  // Where each class has its own threshold, the others' scores do not belong on this chart.
  const classes = group.label === null ? [...scores.keys()] : [column];
  const named = classes.toSorted((a, b) => (b === column) - (a === column) || scores[a] - scores[b]).slice(0, 3);
  for (const c of classes) {
    pen.fillStyle = model.classes[c].quiet ? colour.text : themed(model.classes[c].colour);
    pen.fill(new Path2D(`M${xOf(scores[c])} ${bottom}l5 8h-10z`));
  }
  const labels = named.map((c) => ({ c, x: xOf(scores[c]), words: `${model.classes[c].name} ${scores[c].toFixed(2)}` }));
  for (const { c, left: at, words } of spread(pen, labels, width)) {
    text(pen, words, at, bottom + 14, model.classes[c].quiet ? colour.text : themed(model.classes[c].colour));
  }
}

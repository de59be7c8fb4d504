// Curves, the step from scores to a threshold, and EEG traces.
import { clamp, text } from "/api/static/shared/canvas.js";
import { colour, themed } from "/api/static/shared/theme.js";
import { apart, axes, canvasView, disc, label, path, scale, stroke } from "./plot.js";

// A score rounded up to 1.00 would seem to meet a threshold that it exceeds.
const written = (score) => (score < 0.995 ? score.toFixed(2) : ">0.99");

export const lines = () =>
  canvasView("Chart; the sentence below gives its figures", (sheet, figure) => {
    const { pen, width, height, em } = sheet;
    const box = { left: 3 * em, right: width - 4.2 * em, top: 0.7 * em, bottom: height - (figure.x.label ? 2.6 : 1.5) * em };
    const { x, y } = axes(sheet, box, figure.x, figure.y);
    text(pen, figure.x.label, (box.left + box.right) / 2, height - 0.6 * em, colour.muted, "center");

    pen.save();
    pen.beginPath();
    pen.rect(0, box.top - em / 4, width, box.bottom - box.top + em / 4);
    pen.clip();
    const [level, levelName] = figure.level;
    path(pen, [[box.left, y(level)], [box.right, y(level)]]);
    stroke(pen, colour.text, em / 10, [em / 2, em / 3]);
    for (const { xs, within, colour: name } of figure.curves.filter((curve) => curve.within)) {
      const edge = (sign) => xs.map((value, i) => [x(value), y(sign * within[i])]);
      path(pen, [...edge(1), ...edge(-1).reverse()]);
      Object.assign(pen, { fillStyle: colour[name], globalAlpha: 0.13 });
      pen.fill();
      pen.globalAlpha = 1;
      stroke(pen, colour[name], 1);
    }
    for (const { xs, ys, mark, colour: name } of figure.curves) {
      path(pen, xs.map((value, i) => [x(value), y(ys[i])]));
      stroke(pen, colour[name], em / 4.5);
      if (mark) disc(pen, x(mark[0]), y(mark[1]), em / 2.2, colour[name]);
    }
    pen.restore();

    const ends = [{ name: levelName, colour: "text", ys: [level] }, ...figure.curves].filter((end) => end.name);
    const heights = apart(ends.map(({ ys }) => clamp(y(ys.at(-1)), box.top, box.bottom - em / 2)), em);
    ends.forEach((end, i) => label(sheet, end.name, box.right + 0.6 * em, heights[i], colour[end.colour], "left"));
  });

export const scores = ({ classes }) =>
  canvasView("Calibration scores, the threshold, and each class's score against it", (sheet, figure) => {
    const { pen, width, height, em } = sheet;
    const row = 1.15 * em;
    const box = { left: 5.6 * em, right: width - 3 * em, top: 1.5 * em, bottom: height - 3 * row - 1.5 * em };
    const xAxis = { range: [0, 1], ticks: [[0, "0"], [0.5, "score 0.5"], [1, "1"]] };
    const { x, y } = axes(sheet, box, xAxis, { range: [0, 1], ticks: [[0, "0%"], [0.5, "50%"], [1, "100%"]] });

    figure.classes.forEach((score, i) => {
      const [middle, style] = [height - (i + 0.5) * row, themed(classes[i].colour)];
      path(pen, [[box.left, middle], [x(score), middle]]);
      stroke(pen, style, em / 4);
      disc(pen, x(score), middle, em / 3, style);
      label(sheet, classes[i].name, box.left - 0.4 * em, middle, style, "right");
      text(pen, written(score), width, middle, style, "right");
    });

    const highest = figure.curves.reduce((a, b) => (b.threshold >= a.threshold ? b : a));
    for (const curve of figure.curves) {
      const [style, at] = [colour[curve.colour], x(curve.threshold)];
      const rises = curve.scores.flatMap((score, i) => [[x(score), y(curve.reached[i - 1] ?? 0)], [x(score), y(curve.reached[i])]]);
      path(pen, [[box.left, box.bottom], ...rises, [box.right, y(curve.reached.at(-1))]]);
      stroke(pen, style, em / 6);
      path(pen, [[box.left, y(curve.level)], [at, y(curve.level)]]);
      stroke(pen, style, em / 12, [em / 3, em / 4]);
      path(pen, [[at, box.top - 0.3 * em], [at, height]]);
      stroke(pen, style, em / 8);
    }
    // The two names stand either side of the higher threshold, so they never overlap.
    const anchor = Math.min(x(highest.threshold) - 2.2 * em, width - 5.4 * em);
    for (const curve of figure.curves) {
      const words = `${curve.name} ${written(curve.threshold)}`;
      const [at, align] = curve === highest ? [anchor, "left"] : [Math.min(x(curve.threshold) + 2.2 * em, anchor - em / 2), "right"];
      label(sheet, words, at, 0.6 * em, colour[curve.colour], align);
    }
  });

export const traces = () =>
  canvasView("Three channels of simulated EEG", ({ pen, width, height, em }, figure) => {
    const y = scale([-0.9, figure.traces.length - 0.4], [0, height]);
    figure.traces.forEach((values, channel) => {
      path(pen, values.map((value, i) => [(i / (values.length - 1)) * width, y(channel - value)]));
      stroke(pen, colour.text, em / 14);
    });
  });

// What the lesson's canvases share. Sizes are in ems, so that they grow with the screen.
import { FONT, line, surface, text } from "/api/static/shared/canvas.js";
import { h } from "/api/static/shared/dom.js";
import { colour } from "/api/static/shared/theme.js";

/** A view whose `paint` gets a cleared canvas. */
export function canvasView(label, paint) {
  const element = h("canvas", { role: "img", "aria-label": label });
  const draw = (figure) => {
    const sheet = surface(element);
    if (!sheet.width || !sheet.height) return;
    const em = parseFloat(getComputedStyle(element).fontSize);
    Object.assign(sheet.pen, { font: `${em}px ${FONT}`, lineJoin: "round" });
    paint({ ...sheet, em }, figure);
  };
  return { element, draw };
}

/** Maps one interval onto another. */
export const scale = ([a, b], [c, d]) => (value) => c + ((value - a) / (b - a)) * (d - c);

export function path(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

export function stroke(pen, style, width, dash = []) {
  Object.assign(pen, { strokeStyle: style, lineWidth: width });
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
  pen.lineWidth = 1;
}

export function disc(pen, x, y, radius, style) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = style;
  pen.fill();
}

/** Bold text on a rim of the panel's colour, so that it can lie over lines. */
export function label({ pen, em }, words, x, y, style, align) {
  pen.save();
  Object.assign(pen, { font: `600 ${em}px ${FONT}`, textAlign: align, strokeStyle: colour.panel, lineWidth: em / 4 });
  pen.strokeText(words, x, y);
  text(pen, words, x, y, style, align);
  pen.restore();
}

/** Draws the grid and ticks of two axes in a box, and returns their scales. */
export function axes({ pen, em }, { left, right, top, bottom }, xAxis, yAxis) {
  const [x, y] = [scale(xAxis.range, [left, right]), scale(yAxis.range, [bottom, top])];
  for (const [value, words] of yAxis.ticks) {
    line(pen, left, y(value), right, y(value), colour.line);
    text(pen, words, left - 0.4 * em, y(value), colour.muted, "right");
  }
  for (const [value, words] of xAxis.ticks) {
    line(pen, x(value), top, x(value), bottom, colour.grid);
    text(pen, words, x(value), bottom + 0.9 * em, colour.muted, "center");
  }
  return { x, y };
}

/** Moves heights apart until they are `gap` from each other. */
export function apart(heights, gap) {
  const order = heights.map((_, i) => i).sort((a, b) => heights[a] - heights[b]);
  const moved = [...heights];
  order.slice(1).forEach((i, n) => (moved[i] = Math.max(moved[i], moved[order[n]] + gap)));
  return moved;
}

// Canvases that are sharp at any pixel density.

export const FONT = '"Source Sans", system-ui, sans-serif';

/** Clears a canvas, matches it to its size on screen, and gives a pen that works in CSS pixels. */
export function surface(canvas, size = canvas.getBoundingClientRect()) {
  const { width, height } = size;
  const [columns, rows] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${FONT}`;
  pen.textBaseline = "middle";
  return { pen, width, height };
}

/** A straight line. An upright or level one is moved onto whole pixels, to stay crisp. */
export function line(pen, x0, y0, x1, y1, style, dash = []) {
  const snap = (v) => (Math.round(v * devicePixelRatio) + (devicePixelRatio % 2) / 2) / devicePixelRatio;
  if (x0 === x1) x0 = x1 = snap(x0);
  if (y0 === y1) y0 = y1 = snap(y0);
  pen.beginPath();
  pen.moveTo(x0, y0);
  pen.lineTo(x1, y1);
  pen.strokeStyle = style;
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

export function text(pen, words, x, y, style, align = "left", maxWidth = undefined) {
  pen.fillStyle = style;
  pen.textAlign = align;
  pen.fillText(words, x, y, maxWidth);
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

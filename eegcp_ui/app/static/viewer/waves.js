// Draws one window's waveform beside its spectrograms. Windows drawn alike share both scales.
import { surface, text } from "../shared/canvas.js";
import { colour } from "../shared/theme.js";
import { heatImage } from "./heat.js";

/** `pairs` are the rows to draw; `labelled` adds their names, a scale bar and the axes' ends. */
export function drawWindow(canvas, { model, freqs_hz, pairs, row_uv, labelled }, { waveform, shades }) {
  const { pen, width, height } = surface(canvas);
  const samples = waveform.length / model.pairs.length;
  const frames = shades.length / model.pairs.length / freqs_hz.length;
  const [left, foot] = labelled ? [50, 16] : [0, 0];
  const split = left + (width - left) * (labelled ? 0.72 : 0.8);
  const high = (height - foot) / pairs.length;
  const gain = high / row_uv;
  pen.lineWidth = devicePixelRatio < 2 ? 1 / devicePixelRatio : 0.75;
  pairs.forEach((pair, row) => {
    const y = (row + 0.5) * high;
    const values = waveform.subarray(pair * samples, (pair + 1) * samples);
    pen.strokeStyle = colour[model.sides[pair] ?? "midline"];
    if (labelled) text(pen, model.pairs[pair], 0, y, pen.strokeStyle, "left", left - 4);
    if (Number.isNaN(values[0])) return labelled && text(pen, "not used", left, y, colour.muted);
    pen.beginPath();
    values.forEach((value, i) => pen.lineTo(left + (i / samples) * (split - left - 4), y + value * gain));
    pen.stroke();
    const image = heatImage(frames, freqs_hz.length, (frame, freq) => shades[(pair * freqs_hz.length + freq) * frames + frame]);
    pen.drawImage(image, split, row * high, width - split, high - 1);
  });
  if (!labelled) return;
  pen.fillStyle = colour.text;
  pen.fillRect(split - 4, height - foot - high, 2, high);
  text(pen, `${model.window_s} s`, left, height - 6, colour.muted);
  text(pen, `${row_uv} µV`, split - 4, height - 6, colour.muted, "right");
  text(pen, `${+freqs_hz[0].toFixed(1)}–${Math.round(freqs_hz.at(-1))} Hz, upwards`, width, height - 6, colour.muted, "right", width - split);
}

// Saves the page of traces as it is on screen.
import { line, surface, text } from "../shared/canvas.js";
import { h } from "../shared/dom.js";
import { colour } from "../shared/theme.js";
import { filterWords } from "./controls.js";

const CAPTION = 24;

export function save(blob, download) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download }).click();
  URL.revokeObjectURL(href);
}

export function savePicture(reader) {
  const { about, view, sets, montage } = reader;
  const layers = reader.root.querySelectorAll(".paper canvas");
  const { width, height } = layers[0].getBoundingClientRect();
  const canvas = h("canvas");
  const { pen } = surface(canvas, { width, height: height + CAPTION + 6 });
  pen.fillStyle = colour.panel;
  pen.fillRect(0, 0, width + 1, height + CAPTION + 7);
  for (const layer of layers) pen.drawImage(layer, 0, 6, width, layer.getBoundingClientRect().height);
  // A file's name is often the patient's, so the picture leaves it out.
  const caption = [
    about.simulated && "Simulated EEG",
    montage.title, `${view.uv_per_mm} µV/mm, negative up`, filterWords(view),
    sets.model && `model ${view.comparison.model}, α = ${view.alpha}`,
    "eegcp, not a medical device",
  ];
  line(pen, 0, height + 7, width, height + 7, colour.line);
  text(pen, caption.filter(Boolean).join(" · "), 8, height + 6 + CAPTION / 2, colour.muted);
  canvas.toBlob((blob) => save(blob, `eeg-at-${view.start_s}s.png`));
}

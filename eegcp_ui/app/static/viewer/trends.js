// The overview's spectrogram trends.
import { surface, text } from "../shared/canvas.js";
import { h } from "../shared/dom.js";
import { latestOnly } from "../shared/requests.js";
import { colour } from "../shared/theme.js";
import { colourBar, heatImage, useColourMap } from "./heat.js";
import { GUTTER, MARGIN } from "./ribbons.js";

export function trends(reader) {
  const { rows, freqs_hz, range_db } = reader.about.trends;
  const canvas = h("canvas.trends.measured", { role: "img", "aria-label": "Spectrogram trends" });
  let shown = null;
  let begun = false;
  useColourMap(reader.about.colour_map);

  function draw() {
    const { pen, width, height } = surface(canvas);
    const wide = width - GUTTER - MARGIN;
    const high = height / rows.length;
    const [from_s, to_s] = reader.span;
    const xOf = (time_s) => GUTTER + ((time_s - from_s) / (to_s - from_s)) * wide;
    pen.font = pen.font.replace("12px", "11px");
    rows.forEach((title, row) => text(pen, title, 8, (row + 0.5) * high, colour.muted, "left", GUTTER - 12));
    if (!rows.length) return;
    const bar = width - MARGIN + 5;
    pen.drawImage(colourBar(), bar, 0, 8, height - 1);
    text(pen, range_db[1], bar + 12, 6, colour.muted);
    text(pen, "dB", bar + 12, height / 2, colour.muted);
    text(pen, `${range_db[0]}`.replace("-", "−"), bar + 12, height - 6, colour.muted);
    pen.rect(GUTTER, 0, wide, height);
    pen.clip();
    // Until a new zoom's picture arrives, the last one is stretched to fit.
    shown?.images.forEach((image, row) => {
      const [left, right] = shown.span.map(xOf);
      pen.drawImage(image, left, row * high, right - left, high - 1);
    });
    if (!shown) return;
    text(pen, `${freqs_hz.at(-1)} Hz`, GUTTER + 7, 6, "#fff");
  }

  const refresh = latestOnly(async () => {
    const span = reader.span;
    const width = Math.max(1, Math.round((canvas.clientWidth - GUTTER - MARGIN) * Math.min(2, devicePixelRatio)));
    const answer = await reader.askPacked("trends", { span, width, focus_s: reader.view.start_s });
    if (!answer) return;
    const n = freqs_hz.length;
    const images = rows.map((_, row) =>
      heatImage(width, n, (column, freq) => answer.shades[(column * rows.length + row) * n + freq]),
    );
    shown = { span, images };
    draw();
    canvas.dataset.complete = answer.share_done === 1;
    reader.poll("trends", answer, refresh);
  });

  reader.once("page", () => {
    begun = rows.length > 0;
    if (begun) refresh();
  });
  reader.on("layout zoom resumed", () => {
    draw();
    if (begun) refresh();
  });
  return canvas;
}

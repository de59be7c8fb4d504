// Draws spectrograms, whose shades Python has put on a scale of 1 to 255, with 0 for no data.

let table = null;

/** Sets the colours of shades 1 to 255 from evenly spaced stops. */
export function useColourMap(stops) {
  const pen = new OffscreenCanvas(256, 1).getContext("2d");
  const gradient = pen.createLinearGradient(1, 0, 256, 0);
  stops.forEach((stop, i) => gradient.addColorStop(i / (stops.length - 1), stop));
  pen.fillStyle = gradient;
  pen.fillRect(1, 0, 255, 1);
  table = new Uint32Array(pen.getImageData(0, 0, 256, 1).data.buffer);
}

/** A picture with low frequencies at the bottom. `shadeAt` takes a column and a frequency's row. */
export function heatImage(columns, rows, shadeAt) {
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      pixels[(rows - 1 - row) * columns + column] = table[shadeAt(column, row)];
    }
  }
  const canvas = new OffscreenCanvas(columns, rows);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export const colourBar = () => heatImage(1, 255, (_, row) => row + 1);

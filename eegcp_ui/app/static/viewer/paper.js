// Where times, rows and microvolts fall on the page of traces.

export const PX_PER_MM = 96 / 25.4; // CSS's own millimetre
const [GUTTER, RIGHT, TOP, BOTTOM] = [84, 8, 32, 18];
const LEAST_ROW = 13;
const CHAIN_GAP = 0.45;

/** `skipped` rows are scrolled off the top, where a montage has more than fit. */
export function paperFor({ view, montage }, { width, height }, skipped) {
  const shown = montage.rows.map((row, index) => ({ ...row, index })).filter(({ name }) => !view.hidden.includes(name));
  const room = Math.max(1, Math.floor((height - TOP - BOTTOM) / LEAST_ROW) - 2);
  skipped = Math.max(0, Math.min(skipped, shown.length - room));
  const rows = shown.slice(skipped, skipped + room);
  let place = 0.8;
  rows.forEach((row, i) => {
    row.place = place += i ? 1 + CHAIN_GAP * (row.chain !== rows[i - 1].chain) : 0;
  });
  const spacing = (height - TOP - BOTTOM) / (place + 0.8);
  for (const row of rows) {
    row.y = TOP + row.place * spacing;
    // EEG is drawn negative up. What is no voltage gets its whole recorded range in one row.
    if (row.range) [row.zero, row.gain] = [(row.range[0] + row.range[1]) / 2, -spacing / (row.range[1] - row.range[0])];
    else [row.zero, row.gain] = [0, PX_PER_MM / (row.uv_per_mm ?? view.uv_per_mm)];
  }
  const perSecond = (width - GUTTER - RIGHT) / view.page_s;
  const { start_s, page_s } = view;
  return {
    rows, spacing, skipped, room, total: shown.length, start_s, stop_s: start_s + page_s, perSecond,
    left: GUTTER, right: width - RIGHT, top: TOP, bottom: height - BOTTOM,
    xOf: (time_s) => GUTTER + (time_s - start_s) * perSecond,
    timeAt: (x) => start_s + (x - GUTTER) / perSecond,
    rowAt: (y) => rows.reduce((best, row) => (Math.abs(row.y - y) < Math.abs(best.y - y) ? row : best), rows[0]),
  };
}

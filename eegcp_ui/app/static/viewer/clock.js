// Writes times.

const DAY_MS = 86400e3;
const two = (n) => String(Math.floor(n)).padStart(2, "0");

/** "+1:02:03" from the recording's start. */
export function elapsed(time_s) {
  const minutes = time_s >= 3600 ? `${Math.floor(time_s / 3600)}:${two((time_s / 60) % 60)}` : Math.floor(time_s / 60);
  return `+${minutes}:${two(time_s % 60)}`;
}

export class Clock {
  /** `start_ms` is the recording's local start, counted as if it were UTC; null where unknown. */
  constructor(start_ms) {
    this.start_ms = start_ms;
    this.known = start_ms !== null;
    this.offset_s = ((((start_ms ?? 0) % DAY_MS) + DAY_MS) % DAY_MS) / 1000;
  }

  /** The time of day, or elapsed time where there is none. */
  at(time_s, withSeconds = true) {
    if (!this.known) return elapsed(time_s);
    return new Date(this.start_ms + Math.round(time_s * 1000)).toISOString().slice(11, withSeconds ? 19 : 16);
  }

  /** "day 2 " after the first midnight. */
  day(time_s) {
    const day = Math.floor((this.offset_s + time_s) / 86400) + 1;
    return this.known && day > 1 ? `day ${day} ` : "";
  }

  /** At most `most` [time_s, label] pairs at round times of day. */
  ticks(from_s, to_s, most) {
    const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
    const least_s = (to_s - from_s) / most;
    const step_s = steps.find((step) => step >= least_s) ?? Math.ceil(least_s / 86400) * 86400;
    const ticks = [];
    const first_s = Math.ceil((from_s + this.offset_s) / step_s) * step_s - this.offset_s;
    for (let time_s = first_s; time_s <= to_s; time_s += step_s) {
      ticks.push([time_s, this.day(time_s) + this.at(time_s, step_s < 60)]);
    }
    return ticks;
  }
}

// Fetches pages of traces, and the pages that the reader is likely to want next.
import { getPacked, latestOnly } from "../shared/requests.js";

const MOST_KEPT = 24;

export class Pages {
  #kept = new Map();
  #last_s = 0;
  #next_s = null;
  #ahead = [];
  #points = 0;

  /** `onArrival` is called when a page that `current` lacked has come, and `onNext` with the likeliest next one. */
  constructor(reader, onArrival, onNext) {
    this.reader = reader;
    this.fetchCurrent = latestOnly(async () => {
      const entry = this.#entry(reader.view.start_s);
      await entry.arriving;
      if (entry.traces) onArrival();
      else reader.say(entry.error.message);
    });
    this.prefetch = latestOnly(async () => {
      while (this.#ahead.length) {
        const start_s = this.#ahead.shift();
        await this.#entry(start_s).arriving;
        const traces = start_s === this.#next_s && this.#have(start_s);
        if (traces) onNext(start_s, traces);
      }
    });
  }

  /** The traces of the page in view, or undefined while they are on their way. */
  current(points) {
    const { start_s, page_s } = this.reader.view;
    this.#points = points;
    const traces = this.#have(start_s);
    if (!traces) return void this.fetchCurrent();
    const moved_s = start_s - this.#last_s;
    const stride_s = moved_s && Math.abs(moved_s) <= page_s ? moved_s : page_s;
    this.#last_s = start_s;
    this.#ahead = [stride_s, 2 * stride_s, page_s, -page_s, 1, -1]
      .map((offset_s) => start_s + offset_s)
      .filter((time_s) => time_s >= 0 && time_s < this.reader.about.duration_s);
    [this.#next_s] = this.#ahead;
    this.reader.later("prefetch", 25, this.prefetch); // once this page's frame is out
    return traces;
  }

  #have(start_s) {
    return this.#kept.get(JSON.stringify(this.#query(start_s)))?.traces;
  }

  #query(start_s) {
    const { view, montage, about } = this.reader;
    const { page_s, low_hz, high_hz, notch_hz } = view;
    return { montage: montage.name, model: about.montages_model, start_s, page_s, low_hz, high_hz, notch_hz, points: this.#points };
  }

  #entry(start_s) {
    const query = this.#query(start_s);
    const key = JSON.stringify(query);
    const entry = this.#kept.get(key) ?? {};
    entry.arriving ??= getPacked(`${this.reader.api}/page`, query).then(
      (traces) => (entry.traces = traces),
      (error) => {
        entry.error = error;
        this.#kept.delete(key);
      },
    );
    this.#kept.delete(key);
    this.#kept.set(key, entry);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    return entry;
  }
}

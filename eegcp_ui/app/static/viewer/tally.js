// Counts the kinds of window in a stretch, without visiting each of days of them as α is dragged.

const BLOCK = 32; // windows

export class Tally {
  #blocks = [];

  /**
   * `kindAt(index, step)` is below `kinds`, for each of α's `steps`.
   * `turnAfter(index, step)` is the next step at which it may change.
   */
  constructor(kinds, kindAt, steps = 1, turnAfter = () => steps) {
    Object.assign(this, { kinds, kindAt, steps, turnAfter });
  }

  /** These windows have changed. */
  forget(first, stop) {
    this.#blocks.fill(undefined, Math.floor(first / BLOCK), Math.ceil(stop / BLOCK));
  }

  /** How many windows from `first` to `stop` are of each kind. */
  count(first, stop, step = 0) {
    const counts = Array(this.kinds).fill(0);
    for (let index = first; index < stop; ) {
      if (index % BLOCK || index + BLOCK > stop) {
        counts[this.kindAt(index++, step)]++;
      } else {
        const block = (this.#blocks[index / BLOCK] ??= this.#block(index));
        for (let kind = 0; kind < this.kinds; kind++) counts[kind] += block[step * this.kinds + kind];
        index += BLOCK;
      }
    }
    return counts;
  }

  /** A block's counts at every step, summed up from where each window enters and leaves a kind. */
  #block(first) {
    const { kinds, steps } = this;
    const counts = new Int8Array((steps + 1) * kinds);
    for (let index = first; index < first + BLOCK; index++) {
      for (let step = 0; step < steps; ) {
        const kind = this.kindAt(index, step);
        counts[step * kinds + kind]++;
        step = this.turnAfter(index, step);
        counts[step * kinds + kind]--;
      }
    }
    for (let at = kinds; at < counts.length; at++) counts[at] += counts[at - kinds];
    return counts;
  }
}

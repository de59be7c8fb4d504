// Every window's sets, as Python has sent them so far.
//
// For each window and class Python sends a level: how many of the slider's values of α keep that
// class in the set. Moving α therefore needs no request.
import { clamp } from "../shared/canvas.js";
import { getJson, latestOnly, postJson } from "../shared/requests.js";
import { Tally } from "./tally.js";

/** What a set looks like, where it is not one class (whose kind is `ONE_CLASS` + its index). */
export const [PENDING, NO_SET, EMPTY, UNSURE, ONE_CLASS] = [0, 1, 2, 3, 4];

const NOT_YET = 255;

export class Sets {
  model = null;
  problem = null;
  progress = null;
  /** The recording's own labels, once it is analysed: {coverage, labels, misses}. */
  truth = null;
  #loaded = null;
  #cursor = 0;

  constructor(reader) {
    this.reader = reader;
    this.refresh = latestOnly(() => this.#refresh());
    // The analysis waits for the first page, which it would otherwise delay.
    reader.once("page", this.refresh);
    reader.on("comparison", () => {
      this.model = this.problem = this.progress = this.truth = null;
      reader.announce("model", "sets");
      this.refresh();
    });
  }

  async #refresh() {
    const { reader } = this;
    const { comparison, start_s } = reader.view;
    if (this.#loaded !== comparison) {
      this.#loaded = comparison;
      await this.#loadModel(comparison);
    }
    if (!this.model || comparison !== reader.view.comparison) return;
    const news = await reader.askPacked("sets", { comparison, since: this.#cursor, focus_s: start_s });
    if (!news || comparison !== reader.view.comparison) return;
    for (const { first, status, levels, unfamiliar } of news.chunks) {
      this.status.set(status, first);
      this.unfamiliar.set(unfamiliar, first);
      levels.forEach((part, rule) => this.levels[rule].set(part, first * this.model.classes.length));
      for (const tally of [...this.kinds, this.strangers, ...(this.truth?.misses ?? [])]) tally.forget(first, first + status.length);
    }
    this.#cursor = news.cursor;
    const ended = !news.progress.running && (news.chunks.length > 0 || this.progress?.running);
    if (ended) {
      const truth = await reader.askPacked("truth", { comparison });
      if (comparison !== reader.view.comparison) return;
      this.truth = truth && this.#tallied(truth);
    }
    this.progress = news.progress;
    reader.announce("progress", ...(news.chunks.length || ended ? ["sets"] : []));
    reader.poll("sets", news.progress, this.refresh);
  }

  async #loadModel(comparison) {
    const { reader } = this;
    const model = await getJson(`${reader.api}/model`, { comparison }).catch((error) => error);
    if (comparison !== reader.view.comparison) return;
    if (model instanceof Error) {
      this.problem = model.message;
    } else {
      this.model = model;
      reader.useMontages(model.montages, comparison.model);
      this.status = new Uint8Array(model.count).fill(NOT_YET);
      this.unfamiliar = new Uint8Array(model.count);
      this.levels = model.titles.map(() => new Uint8Array(model.count * model.classes.length));
      this.kinds = this.#byRule(ONE_CLASS + model.classes.length, (rule, index, step) => this.kind(rule, index, step));
      this.strangers = new Tally(2, (index) => this.unfamiliar[index]);
      this.#cursor = 0;
    }
    reader.announce("model");
  }

  async setRunning(running) {
    await this.reader.ask("running", { comparison: this.reader.view.comparison, running }, postJson);
    this.reader.announce("resumed");
    this.refresh();
  }

  /** The place of α among the slider's values. */
  get step() {
    return this.reader.about.choices.alpha.indexOf(this.reader.view.alpha);
  }

  /** The middle of a window, which is where its set is drawn. */
  centre(index) {
    return index * this.model.step_s + this.model.window_s / 2;
  }

  nearest(time_s) {
    const { window_s, step_s, count } = this.model;
    return clamp(Math.round((time_s - window_s / 2) / step_s), 0, count - 1);
  }

  get selected() {
    return this.nearest(this.reader.view.selected_s);
  }

  /** What Python needs to know which window's sets are meant. */
  get selection() {
    const { comparison, alpha } = this.reader.view;
    return { comparison, alpha, index: this.selected };
  }

  /** The classes in a window's set, by index. */
  members(rule, index) {
    const { length } = this.model.classes;
    return [...this.model.classes.keys()].filter((c) => this.levels[rule][index * length + c] > this.step);
  }

  /** The kind of a window's set. */
  kind(rule, index, step = this.step) {
    if (this.status[index]) return this.status[index] === NOT_YET ? PENDING : NO_SET;
    const [levels, n] = [this.levels[rule], this.model.classes.length];
    let kind = EMPTY;
    for (let c = 0; c < n; c++) {
      if (levels[index * n + c] > step) kind = kind === EMPTY ? ONE_CLASS + c : UNSURE;
    }
    return kind;
  }

  /** A tally for each rule, of something that depends on a window's set. */
  #byRule(kinds, kindAt) {
    const [steps, n] = [this.reader.about.choices.alpha.length, this.model.classes.length];
    return this.levels.map((levels, rule) => {
      const turnAfter = (index, step) => {
        let next = steps;
        for (let at = index * n; at < (index + 1) * n; at++) if (levels[at] > step && levels[at] < next) next = levels[at];
        return next;
      };
      return new Tally(kinds, (index, step) => kindAt(rule, index, step), steps, turnAfter);
    });
  }

  #tallied({ classes, coverage }) {
    const { levels } = this;
    const n = this.model.classes.length;
    const missed = (rule, index, step) => Number(classes[index] < n && levels[rule][index * n + classes[index]] <= step);
    return { coverage, labels: new Tally(n + 1, (index) => Math.min(n, classes[index])), misses: this.#byRule(2, missed) };
  }
}

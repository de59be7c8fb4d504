// What the reader is looking at, the ways to move it, and who is told when it moves.
import { clamp } from "../shared/canvas.js";
import { h } from "../shared/dom.js";
import { getJson, getPacked, postJson } from "../shared/requests.js";
import { Clock } from "./clock.js";
import { Marks } from "./marks.js";
import { Sets } from "./sets.js";

const SHORTEST_OVERVIEW_S = 60;

export class Reader {
  #listeners = [];
  #timers = new Map();
  #polls = new Map();
  #stopping = new AbortController();

  constructor(root, api, about, emit) {
    Object.assign(this, { root, api, about, emit });
    /** The fields of `View` in view.py. */
    this.view = about.view;
    this.clock = new Clock(about.start_ms);
    this.signal = this.#stopping.signal;
    this.sets = new Sets(this);
    this.marks = new Marks(this);
    /** The [start_s, stop_s] of the ruler on the traces, if there is one. */
    this.dragged = null;
    this.toast = h(".toast.panel", { role: "status", hidden: true });
    this.playing = false;
    /** True while listeners hear of a move that merely carried the selection along. */
    this.paging = false;
    this.annotations = [];
  }

  /** `topics` are fields of the view, or "layout", "model", "sets", "page" and the like. */
  on(topics, listener) {
    this.#listeners.push([topics.split(" "), listener]);
  }

  once(topic, listener) {
    let heard = false;
    this.on(topic, () => {
      if (heard) return;
      heard = true;
      listener();
    });
  }

  announce(...changed) {
    if (this.signal.aborted) return;
    for (const [topics, listener] of this.#listeners) {
      if (topics.some((topic) => changed.includes(topic))) listener();
    }
  }

  update(changes) {
    const changed = Object.keys(changes).filter((key) => changes[key] !== this.view[key]);
    Object.assign(this.view, changes);
    this.announce(...changed);
    this.later("save", 450, () => this.save());
  }

  /** Asks after a running job again: soon if its pace says that it will end soon, and else sparing the paging. */
  poll(name, { running, share_done }, task) {
    const [now, [then, before]] = [performance.now(), this.#polls.get(name) ?? [0, 0]];
    this.#polls.set(name, [now, running ? share_done : 0]);
    const paced = before > 0 && share_done >= before; // or else it is a new job
    const left_ms = (now - then) * (share_done > before ? (1 - share_done) / (share_done - before) : 4);
    if (running) this.later(name, paced ? clamp(left_ms / 4, 50, 1500) : 100, task);
  }

  /** Runs `task` after `ms`, unless another of the same name comes first. */
  later(name, ms, task) {
    clearTimeout(this.#timers.get(name));
    this.#timers.set(name, setTimeout(() => this.signal.aborted || task(), ms));
  }

  say(message) {
    Object.assign(this.toast, { textContent: message, hidden: false });
    this.later("toast", 4000, () => (this.toast.hidden = true));
  }

  /** Asks Python. A refusal is shown to the reader, and gives undefined. */
  ask(route, query, how = getJson) {
    return how(`${this.api}/${route}`, query).catch((error) => this.say(error.message));
  }

  askPacked(route, query) {
    return this.ask(route, query, getPacked);
  }

  save() {
    return this.ask("view", this.view, postJson);
  }

  start(host) {
    const relayout = () => this.announce("layout");
    const options = { signal: this.signal };
    const sizes = new ResizeObserver(relayout);
    for (const canvas of this.root.querySelectorAll("canvas.measured")) sizes.observe(canvas);
    this.signal.addEventListener("abort", () => sizes.disconnect());
    host.addEventListener("theme", relayout, options);
    addEventListener("resize", relayout, options); // also fires when the pixel density changes
    addEventListener("pagehide", () => this.save(), options);
    document.fonts.ready.then(relayout);
  }

  stop() {
    this.save();
    this.#stopping.abort();
  }

  /** Starts the page at `start_s`, and puts the selection at `selected_s` or carries it along. */
  turnTo(start_s, selected_s) {
    const { view, about } = this;
    const last_s = Math.max(0, Math.ceil(about.duration_s - view.page_s));
    start_s = clamp(Math.round(start_s), 0, last_s);
    this.paging = selected_s === undefined;
    selected_s ??= clamp(view.selected_s - view.start_s, 0, view.page_s) + start_s;
    const changes = { start_s, selected_s: clamp(selected_s, 0, about.duration_s) };
    const [from_s, to_s] = this.span;
    if (start_s + view.page_s < from_s || start_s > to_s) {
      changes.zoom = this.#spanAround(start_s, to_s - from_s, 0.5);
    }
    this.update(changes);
    this.paging = false;
  }

  goTo(time_s) {
    this.turnTo(time_s - this.view.page_s / 2, time_s);
  }

  turnPages(count) {
    this.turnTo(this.view.start_s + count * this.view.page_s);
  }

  /** Selects the window `count` windows away, and brings it onto the page. */
  stepSelection(count) {
    if (!this.sets.model) return;
    const time_s = this.sets.centre(clamp(this.sets.selected + count, 0, this.sets.model.count - 1));
    const onPage = time_s >= this.view.start_s && time_s <= this.view.start_s + this.view.page_s;
    if (onPage) this.update({ selected_s: time_s });
    else this.goTo(time_s);
  }

  /** Goes to the next (1) or previous (-1) "disagreement", "episode" or "unsure stretch". */
  async jump(target, direction) {
    if (!this.sets.model) return this.say(this.sets.problem ?? "The analysis has not begun.");
    const found = await this.ask("next", { ...this.sets.selection, target, direction });
    if (!found) return;
    const time_s = this.sets.centre(found.index);
    this.turnTo(time_s - this.view.page_s * 0.35, time_s); // a little of what led up to it
  }

  play(playing) {
    this.playing = playing;
    this.announce("playing");
    this.later("play", 1000 / this.view.pages_per_s, () => {
      if (!this.playing) return;
      const before_s = this.view.start_s;
      this.turnPages(1);
      this.play(this.view.start_s !== before_s);
    });
  }

  /** The stretch that the overview shows. */
  get span() {
    return this.view.zoom ?? [0, this.about.duration_s];
  }

  /** Widens the overview by `factor`, keeping `time_s` in place or, with none, centring the page. */
  zoom(factor, time_s) {
    const [from_s, to_s] = this.span;
    const length_s = Math.max(SHORTEST_OVERVIEW_S, (to_s - from_s) * factor);
    const share = time_s === undefined ? 0.5 : (time_s - from_s) / (to_s - from_s);
    time_s ??= this.view.start_s + this.view.page_s / 2;
    this.update({ zoom: this.#spanAround(time_s, length_s, share) });
  }

  #spanAround(time_s, length_s, share) {
    if (length_s >= this.about.duration_s) return null;
    const from_s = clamp(time_s - share * length_s, 0, this.about.duration_s - length_s);
    return [from_s, from_s + length_s];
  }

  /** The model's own montage changes with the model. */
  useMontages(montages, model) {
    if (JSON.stringify(montages) === JSON.stringify(this.about.montages)) return;
    Object.assign(this.about, { montages, montages_model: model });
    this.announce("montages", "montage");
  }

  get montage() {
    const { montages } = this.about;
    return montages.find(({ name }) => name === this.view.montage) ?? montages[0];
  }
}

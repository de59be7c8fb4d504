// The reader's marks. One shows only after Python has answered that it is on disk.
import { h, select } from "../shared/dom.js";
import { latestOnly, postJson } from "../shared/requests.js";
import { dialog, field } from "./menus.js";

// For each recording, this tab's own steps, each {id, withdrawn}. They outlast a change of page.
const histories = new Map();

export class Marks {
  list = [];
  patient = "";
  patients = [];
  /** What this patient's marks give the bank: {windows, words}. */
  personal = null;
  #history;
  #queue = Promise.resolve();

  constructor(reader) {
    this.reader = reader;
    if (!histories.has(reader.api)) histories.set(reader.api, { done: [], undone: [] });
    this.#history = histories.get(reader.api);
    this.personalise = latestOnly(async () => {
      if (!reader.sets.model) return;
      this.personal = await this.#post("personal", { comparison: reader.view.comparison });
      reader.announce("personal");
      if (reader.view.comparison.personal) reader.sets.refresh();
    });
    reader.on("model", () => (reader.sets.model || reader.sets.problem) && this.refresh());
    // Another tab may have been marking.
    addEventListener("focus", () => this.refresh(), { signal: reader.signal });
  }

  #post(route, query) {
    return this.reader.ask(route, query, postJson);
  }

  async refresh() {
    const answer = await this.reader.ask("marks");
    if (!answer) return;
    Object.assign(this, { list: answer.marks, patient: answer.patient, patients: answer.patients });
    this.reader.root.dataset.marks = this.list.length;
    this.reader.announce("marks");
    this.personalise();
  }

  /** Steps are taken one at a time, in the order of their keys. */
  #inTurn(step) {
    this.#queue = this.#queue.then(step).then(() => this.refresh());
  }

  /** Settles once every step so far has been answered. */
  saved() {
    return this.#queue;
  }

  #remember(step) {
    this.#history.done.push(step);
    this.#history.undone.length = 0;
  }

  #add(route, query, onRefusal) {
    this.#inTurn(async () => {
      const made = await postJson(`${this.reader.api}/${route}`, query).catch((error) => onRefusal(error.message));
      if (made) this.#remember({ id: made.id, withdrawn: false });
    });
  }

  /** "confirm", "reject", or the index of a class. */
  judge(verdict) {
    if (this.reader.sets.model) this.#add("verdict", { ...this.reader.sets.selection, verdict }, (why) => this.reader.say(why));
  }

  #reverse(from, to, nothing) {
    this.#inTurn(async () => {
      if (!from.length) return this.reader.say(nothing);
      const step = { id: from.at(-1).id, withdrawn: !from.at(-1).withdrawn };
      if ((await this.#post("withdraw", step)) === undefined) return;
      from.pop();
      to.push(step);
    });
  }

  undo() {
    this.#reverse(this.#history.done, this.#history.undone, "Nothing to undo.");
  }

  redo() {
    this.#reverse(this.#history.undone, this.#history.done, "Nothing to redo.");
  }

  /** The latest mark under the selection. */
  get selected() {
    const { selected_s } = this.reader.view;
    return this.list.findLast(({ start_s, stop_s }) => start_s <= selected_s && selected_s <= stop_s);
  }

  remove() {
    const mark = this.selected;
    if (!mark) return this.reader.say("There is no mark under the selected window.");
    this.#inTurn(async () => {
      const step = { id: mark.id, withdrawn: true };
      if ((await this.#post("withdraw", step)) !== undefined) this.#remember(step);
    });
  }

  setPatient(patient) {
    this.#inTurn(() => this.#post("patient", { patient }));
  }

  /** Goes to a window drawn at random, which is the fairest kind to label. */
  async suggest() {
    const { reader } = this;
    const found = reader.sets.model && (await reader.ask("suggestion", { comparison: reader.view.comparison }));
    if (!found) return;
    reader.goTo(reader.sets.centre(found.index));
    reader.say("A window drawn at random. Press M to label it.");
  }

  /** Asks for the label and note of the dragged span, or else of the selected window. */
  draw() {
    const { reader } = this;
    const { model } = reader.sets;
    const centre_s = model ? reader.sets.centre(reader.sets.selected) : reader.view.selected_s;
    const half_s = model ? model.window_s / 2 : 0.5;
    const span = reader.dragged ?? [centre_s - half_s, centre_s + half_s];
    const labels = [...(model?.classes ?? []).toSorted((a, b) => a.quiet - b.quiet).map(({ name }) => [name, name]), ["", "only a note"]];
    let label = labels[0][0];
    const seconds = (value) => h("input", { type: "number", step: "any", required: true, value: +value.toFixed(2) });
    const [start, length] = [seconds(span[0]), seconds(span[1] - span[0])];
    const note = h("input", { type: "text", maxLength: 2000, size: 30 });
    const choice = select("Label", labels, label, (value) => (label = value));
    const onsubmit = () => {
      const start_s = start.valueAsNumber;
      this.#add("marks", { start_s, stop_s: start_s + length.valueAsNumber, label, note: note.value }, ask);
    };
    const fields = [field("Label", choice), field("Note", note), field("Start, in seconds", start), field("Length, in seconds", length)];
    const refusal = h("p.note", { role: "alert" });
    // A mark that cannot be saved comes back as it was typed.
    const ask = (why = "") => {
      Object.assign(refusal, { textContent: why, hidden: !why });
      dialog(reader, `Mark from ${reader.clock.at(span[0])}`, form);
      choice.focus();
    };
    const form = h("form", { method: "dialog", onsubmit }, fields, refusal, h("button", {}, "Save the mark"));
    choice.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      form.requestSubmit();
    };
    ask();
  }
}

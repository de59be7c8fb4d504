// The row above the traces: paging, montage, sensitivity, filters and channels.
import { fill, h, select } from "../shared/dom.js";
import { checkbox, field, menu } from "./menus.js";

export function filterWords({ low_hz, high_hz, notch_hz }) {
  const band = high_hz ? `${low_hz ?? 0}–${high_hz} Hz` : low_hz ? `Over ${low_hz} Hz` : "Unfiltered";
  return band + (notch_hz ? `, notch ${notch_hz}` : "");
}

export function controls(reader) {
  const { about, view } = reader;

  /** A drop-down that follows one field of the view. */
  function setting(label, name, word, after = () => {}) {
    const choices = about.choices[name];
    const element = select(label, choices.map((value) => [value, word(value)]), view[name], (value) => {
      reader.update({ [name]: value });
      after();
    });
    reader.on(name, () => (element.selectedIndex = choices.indexOf(view[name])));
    return element;
  }

  const hertz = (value) => (value ? `${value} Hz` : "Off");
  const filterFields = [
    field("Low cut", setting("Low cut", "low_hz", hertz)),
    field("High cut", setting("High cut", "high_hz", hertz)),
    field("Notch", setting("Notch", "notch_hz", hertz)),
  ];
  const filters = menu("", () => filterFields);
  const relabel = () => (filters.button.textContent = filterWords(view));
  filters.button.title = "Filters";
  reader.on("low_hz high_hz notch_hz", relabel);
  relabel();

  const channels = menu("Channels", () => [
    h(".columns", {}, reader.montage.rows.map(({ name }) =>
      checkbox(name, !view.hidden.includes(name), (shown) =>
        reader.update({ hidden: shown ? view.hidden.filter((other) => other !== name) : [...view.hidden, name] })))),
  ]);
  reader.on("layout hidden montage", () => {
    const count = reader.montage.rows.filter(({ name }) => view.hidden.includes(name)).length;
    channels.button.textContent = count ? `${count} hidden` : "Channels";
  });

  const square = (label, sign, onclick) => h("button.square", { "aria-label": label, title: label, onclick }, sign);
  const play = square("Play", "►", () => reader.play(!reader.playing));
  reader.on("playing", () => Object.assign(play, { textContent: reader.playing ? "■" : "►", ariaPressed: reader.playing }));

  const montages = h("span.holder");
  const listMontages = () => {
    const options = about.montages.map(({ name, title }) => [name, title.replace(" bipolar", "")]);
    fill(montages, select("Montage", options, reader.montage.name, (montage) => reader.update({ montage })));
  };
  reader.on("montages", listMontages);
  listMontages();
  return h(
    ".row.controls",
    {},
    square("Previous page", "‹", () => reader.turnPages(-1)),
    square("Next page", "›", () => reader.turnPages(1)),
    play,
    setting("Pages a second in play", "pages_per_s", (value) => `${value}/s`),
    montages,
    setting("Sensitivity", "uv_per_mm", (value) => `${value} µV/mm`),
    filters,
    setting("Page length", "page_s", (value) => `${value} s`, () => reader.goTo(view.selected_s)),
    channels,
    h("span.grow"),
    h("button", { title: "D", onclick: () => reader.jump("disagreement", 1) }, "Next disagreement"),
    h("button", { title: "N", onclick: () => reader.jump("episode", 1) }, "Next episode"),
    h("button", { title: "M", onclick: () => reader.marks.draw() }, "Mark"),
  );
}

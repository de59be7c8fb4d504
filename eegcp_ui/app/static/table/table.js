// A table of text. Choosing a row tells Python that row's value.
import { h } from "../shared/dom.js";

export default function table(root, { title, columns, rows, values, chosen }, emit) {
  const row = (cells, place) => {
    const [first, ...others] = cells;
    if (!values) return h("tr", {}, cells.map((cell) => h("td", {}, cell)));
    // The button is for the keyboard: its click reaches the row.
    return h(
      "tr.opens",
      { onclick: () => emit("choose", values[place]), "aria-current": String(place === chosen) },
      h("td", {}, h("button.link", { title: "Open on the Review page" }, first)),
      others.map((cell) => h("td", {}, cell)),
    );
  };
  const head = h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name))));
  root.append(h(".panel.listing", {}, h("table", { "aria-label": title }, head, h("tbody", {}, rows.map(row)))));
}

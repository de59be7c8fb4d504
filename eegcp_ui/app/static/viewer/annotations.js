// The file's annotations, as a list to search.
import { fill, h } from "../shared/dom.js";
import { menu } from "./menus.js";

const MOST_LISTED = 200;
const folded = (words) => words.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function annotationMenu(reader) {
  const { clock } = reader;
  const holder = menu("Annotations", (close) => {
    const list = h(".list");
    const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search annotations", autofocus: true });
    const entry = ({ onset_s, duration_s, text }) => {
      const onclick = () => {
        reader.goTo(onset_s);
        close();
      };
      const length = duration_s > 0 && h("span.muted", {}, `${+duration_s.toFixed(2)} s`);
      return h("button", { onclick }, h("span.muted", {}, clock.day(onset_s) + clock.at(onset_s)), h("span", {}, text), length);
    };
    search.oninput = () => {
      const wanted = folded(search.value.trim());
      const found = reader.annotations.filter(({ text }) => folded(text).includes(wanted));
      const more = found.length - MOST_LISTED;
      fill(
        list,
        found.slice(0, MOST_LISTED).map(entry),
        !found.length && h("p.muted", {}, "None."),
        more > 0 && h("p.muted", {}, `Search to see the other ${more}.`),
      );
    };
    search.oninput();
    return [search, list];
  });
  reader.on("search", () => holder.button.click());
  reader.once("page", async () => {
    reader.annotations = (await reader.ask("annotations")) ?? [];
    holder.button.textContent = `Annotations (${reader.annotations.length})`;
    if (reader.annotations.length) reader.announce("annotations");
  });
  return holder;
}

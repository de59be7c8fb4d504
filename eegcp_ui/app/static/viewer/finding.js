// The episode that holds the selected window, with the reader's verdict and the buttons for it.
import { fill, h } from "../shared/dom.js";
import { latestOnly } from "../shared/requests.js";

export function findingBar(reader) {
  const { sets, marks } = reader;
  const bar = h(".row.finding", { hidden: true, "data-testid": "finding" });
  const button = (words, key, onclick) => h("button", { title: `Key: ${key}`, onclick }, words);

  const refresh = latestOnly(async () => {
    const { model } = sets;
    const found = model && (await reader.ask("finding", sets.selection));
    const mark = marks.selected;
    bar.hidden = !found && !mark;
    const byline = mark ? `${mark.author}, ${new Date(mark.made_at).toLocaleString()}` : "";
    const remove = mark && button("Remove", "Delete", () => marks.remove());
    if (found?.verdict || (mark && !found)) {
      const words = found ? [h("b", {}, found.title), `: ${found.facts} · `, h("b", {}, found.verdict)] : [h("b", {}, "Marked "), [mark.label, mark.note].filter(Boolean).join(": ")];
      fill(bar, h("p.grow", { title: byline }, words), remove);
    } else if (found) {
      const reject = button("Reject", "X", () => marks.judge("reject"));
      const accept = found.unsure
        ? found.candidates.map((c) => button(model.classes[c].name, c + 1, () => marks.judge(c)))
        : button("Confirm", "C", () => marks.judge("confirm"));
      fill(bar, h("p.grow", {}, h("b", {}, found.title), `: ${found.facts}`), accept, reject);
    }
  });
  return { element: bar, refresh };
}

// The top row: the recording, the model, the two methods, α and the exports.
import { fill, h, select } from "../shared/dom.js";
import { getFile } from "../shared/requests.js";
import { checkbox, field, menu } from "./menus.js";
import { patientControls } from "./patient.js";
import { save, savePicture } from "./picture.js";

export function toolbar(reader) {
  const { about, view } = reader;
  const compare = (changes) => reader.update({ comparison: { ...view.comparison, ...changes } });
  const file = h(
    "button.opens.file",
    { title: `${about.name}: open another recording`, onclick: () => reader.save().then(() => reader.emit("open")) },
    h("span", {}, about.name),
    `\u00a0· ${about.length}`,
  );
  const models = about.models.map((name) => [name, `Model: ${name}`]);
  return h(
    ".row.toolbar",
    {},
    file,
    about.simulated && h("span.chip.simulated", {}, "simulated"),
    select("Model", models, view.comparison.model, (model) => compare({ model, score: null, by_class: null })),
    methodsMenu(reader, compare),
    alphaSlider(reader),
    patientControls(reader, compare),
    exportMenu(reader),
  );
}

function methodsMenu(reader, compare) {
  const { about, view, sets } = reader;
  const holder = menu("", () => {
    const method = (label, place) =>
      field(label, select(label, about.methods, view.comparison.methods[place], (name) =>
        compare({ methods: view.comparison.methods.with(place, name) })));
    return [
      method("First method", 0),
      method("Second method", 1),
      sets.model && field("Score", select("Score", about.scores, sets.model.score, (score) => compare({ score }))),
      sets.model && checkbox("Calibrate each class apart", sets.model.by_class, (by_class) => compare({ by_class })),
      h("p.muted", {}, "Episodes come from the second method's sets."),
    ];
  });
  const titles = new Map(about.methods);
  const relabel = () => (holder.button.textContent = view.comparison.methods.map((name) => titles.get(name)).join(" vs "));
  reader.on("comparison", relabel);
  relabel();
  return holder;
}

function alphaSlider(reader) {
  const alphas = reader.about.choices.alpha;
  const value = h("b.alpha");
  const words = h(".meaning");
  const slider = h("input", {
    type: "range",
    "aria-label": "α",
    min: alphas[0],
    max: alphas.at(-1),
    step: 0.01,
    oninput: () => reader.update({ alpha: slider.valueAsNumber }),
  });
  const show = () => {
    const { sets, view } = reader;
    const [aim, measured] = sets.model?.meanings[sets.step] ?? [];
    slider.value = view.alpha;
    value.textContent = `α = ${view.alpha.toFixed(2)}`;
    fill(words, h("p", {}, aim), h("p.muted", { title: sets.model?.how_measured ?? "" }, measured));
  };
  reader.on("alpha model", show);
  show();
  return [value, slider, words];
}

/** Fetched here, since a browser would show a refusal only as a failed download. */
async function download(reader, address) {
  reader.say("Preparing the file…");
  const file = await getFile(address).catch((error) => reader.say(error.message));
  if (!file) return;
  reader.toast.hidden = true;
  save(file.blob, file.name);
}

function exportMenu(reader) {
  const holder = menu("Export", (close) => {
    const onclick = () => {
      savePicture(reader);
      close();
    };
    const picture = h("button", { onclick }, "This page as a picture (PNG)");
    if (reader.sets.progress?.share_done !== 1) return [picture, h("p.muted", {}, "Sets can be exported once the analysis is complete.")];
    let named = false; // asked anew each time
    const link = (title, route, query, autofocus) => {
      const address = () => `${reader.api}/${route}?${new URLSearchParams({ q: JSON.stringify({ ...reader.view, ...query() }) })}`;
      const onclick = (event) => {
        event.preventDefault();
        close();
        reader.marks.saved().then(() => download(reader, address()));
      };
      return h("a.button", { href: address(), onclick, autofocus }, title);
    };
    return [
      link("Report, for printing (HTML)", "report", () => ({ named }), true),
      checkbox("Name the patient and the file in it", named, (checked) => (named = checked)),
      ...reader.about.exports.map(([name, title]) => link(title, "export", () => ({ name }), false)),
      picture,
    ];
  });
  reader.on("export", () => holder.button.click());
  return holder;
}

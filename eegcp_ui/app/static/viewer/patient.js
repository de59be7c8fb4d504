// The switch that lets this patient's marks calibrate, and the menu that groups recordings.
import { fill, h } from "../shared/dom.js";
import { checkbox, field, menu } from "./menus.js";

export function patientControls(reader, compare) {
  const { marks, view } = reader;
  const words = h("div.words", { "data-testid": "personal" });
  const toggle = checkbox("Use marks", view.comparison.personal, (personal) => compare({ personal }));
  toggle.title = "Calibrate with this patient’s marks too";
  const holder = menu("Patient", (close) => {
    const name = h("input", { type: "text", value: marks.patient, maxLength: 200, placeholder: "a code of your own", autofocus: true, onchange: () => marks.setPatient(name.value) });
    name.setAttribute("list", "eegcp-patients");
    const suggest = () => {
      close();
      marks.suggest();
    };
    return [
      field("This recording’s patient", name),
      h("datalist", { id: "eegcp-patients" }, marks.patients.map((value) => h("option", { value }))),
      h("p.muted", {}, "Recordings that you give one code share their marks. It is never read from a file."),
      words,
      h("button", { onclick: suggest }, "Suggest a window to label (S)"),
    ];
  });
  reader.on("personal", () => {
    toggle.lastChild.textContent = marks.personal?.windows ? `Use marks (${marks.personal.windows})` : "Use marks";
    fill(words, marks.personal?.words.map((sentence) => h("p", {}, sentence)));
  });
  return [toggle, holder];
}

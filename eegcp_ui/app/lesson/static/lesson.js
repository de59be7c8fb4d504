// The lesson's frame: its words, controls and steps. Python works out every scene.
import { fill, h } from "/api/static/shared/dom.js";
import { getJson, latestOnly } from "/api/static/shared/requests.js";
import { lines, scores, traces } from "./charts.js";
import { map } from "./map.js";
import { emphasised, heading, note, sets, table, votes } from "./words.js";

// Each makes `{ element, draw(figure) }` for the figures of its kind.
const KINDS = { heading, lines, map, note, scores, sets, table, traces, votes };
const PLACE = "eegcp-lesson-step";

function slider({ name, label, values, decimals }, settings, change) {
  const shown = h("output");
  const input = h("input", {
    type: "range",
    max: values.length - 1,
    value: values.indexOf(settings[name]),
    "aria-label": label,
    oninput: () => {
      change({ [name]: values[input.value] });
      show();
    },
  });
  const show = () => {
    shown.textContent = settings[name].toFixed(decimals).replace("-", "−");
    input.setAttribute("aria-valuetext", shown.textContent);
  };
  show();
  return h("label", {}, label, shown, input);
}

export default function lesson(root, { steps, world }) {
  let index, settings; // each visit to a step has a settings object of its own
  let painted = null; // the step on screen, its views and their figures

  const [title, words, prompt] = [h("h2"), h("p.words"), h("p.prompt")];
  const [stage, controls] = [h("div.stage"), h("div.controls")];
  const finding = h("p.finding", { role: "status" });
  const back = h("button", { onclick: () => go(index - 1) }, "‹ Back");
  const next = h("button.next", { onclick: () => go(index + 1) }, "Next ›");
  const numbers = steps.map((step, i) =>
    h("button.number", { title: step.title, "aria-label": `Step ${i + 1}: ${step.title}`, onclick: () => go(i) }, i + 1),
  );
  const frame = h(
    "section.lesson",
    { "data-testid": "lesson" },
    h("header", {}, title, h("span.badge", {}, "Simulated data")),
    words,
    stage,
    finding,
    controls,
    h("footer", {}, prompt, h("nav", { "aria-label": "Steps" }, back, numbers, next)),
  );

  function build(step, panels, visit) {
    const change = (values) => {
      Object.assign(visit, values);
      refresh();
    };
    const views = panels.map((panel) => panel.map((figure) => KINDS[figure.kind](world, change)));
    fill(title, step.title);
    fill(words, emphasised(step.words));
    fill(prompt, h("strong", {}, "Try: "), step.prompt);
    fill(stage, views.map((panel) => h("div.panel", {}, panel.map((view) => view.element))));
    fill(controls, step.sliders.map((control) => slider(control, visit, change)));
    return views.flat();
  }

  function paint() {
    // Text first: the canvases take the room that it leaves.
    for (const canvases of [false, true]) {
      painted?.views.forEach((view, i) => {
        if ((view.element.tagName === "CANVAS") === canvases) view.draw(painted.figures[i]);
      });
    }
  }

  const refresh = latestOnly(async () => {
    const [step, asked, visit] = [steps[index], { ...settings }, settings];
    let scene;
    try {
      scene = await getJson(`/api/lesson/scenes/${step.name}`, asked);
    } catch (error) {
      fill(finding, error.message);
      return;
    }
    if (visit !== settings) return;
    const views = painted?.visit === visit ? painted.views : build(step, scene.panels, visit);
    painted = { visit, views, figures: scene.panels.flat() };
    fill(finding, emphasised(scene.finding));
    paint();
    Object.assign(frame.dataset, { step: step.name, settings: JSON.stringify(asked) });
  });

  function go(to) {
    if (!steps[to]) return;
    // A step opens on its own settings, so that its words and its picture agree.
    [index, settings] = [to, { ...steps[to].start }];
    sessionStorage.setItem(PLACE, steps[to].name);
    numbers.forEach((button, i) => button.setAttribute("aria-current", i === to && "step"));
    [back.disabled, next.disabled] = [to === 0, to === steps.length - 1];
    refresh();
  }

  function onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    // Page keys are what a presenter's clicker sends, so they work even on a slider.
    const arrows = event.target.matches("input") ? {} : { ArrowLeft: -1, ArrowRight: 1 };
    const move = { PageUp: -1, PageDown: 1, ...arrows }[event.key];
    if (!move) return;
    event.preventDefault();
    go(index + move);
  }

  const resizing = new ResizeObserver(paint);
  root.append(frame);
  resizing.observe(stage);
  root.addEventListener("theme", paint);
  document.addEventListener("keydown", onKey);
  go(Math.max(0, steps.findIndex((step) => step.name === sessionStorage.getItem(PLACE))));
  return () => {
    resizing.disconnect();
    document.removeEventListener("keydown", onKey);
  };
}

// The figures that are text.
import { fill, h } from "/api/static/shared/dom.js";
import { themed } from "/api/static/shared/theme.js";

const SHAPES = ["●", "■", "▲"]; // as map.js draws the classes

/** Text in which *stars* mark emphasis. */
export const emphasised = (words) => words.split("*").map((part, i) => (i % 2 ? h("strong", {}, part) : part));

const view = (selector, contents) => {
  const element = h(selector);
  return { element, draw: (figure) => fill(element, contents(figure)) };
};

const inColour = (name) => ({ style: `color: var(--${name})` });
const inClassColour = ({ colour }) => ({ style: `color: ${themed(colour)}` });

export const heading = () => view("h3", ({ words }) => words);

export const note = () => view("p.note", ({ words }) => emphasised(words));

export const votes = ({ classes }) =>
  view("div.votes", (figure) =>
    figure.votes.map((count, i) =>
      h("p", inClassColour(classes[i]), h("span", {}, classes[i].name), h("strong", {}, count),
        h("span", { "aria-hidden": "true" }, SHAPES[i].repeat(count))),
    ).reverse(),
  );

export const sets = ({ classes }) =>
  view("div.sets", (figure) =>
    figure.sets.map(({ name, colour, members }) =>
      h("p", {}, h("strong", inColour(colour), `${name} set`),
        members.map((i) => h("span.chip", inClassColour(classes[i]), classes[i].name)).reverse(),
        !members.length && h("span.chip.empty", {}, "empty: nothing fits")),
    ),
  );

export const table = () =>
  view("table", ({ labels, methods }) => [
    h("tr", {}, h("td"), methods.map(({ name, colour }) => h("th", { scope: "col", ...inColour(colour) }, name))),
    labels.map((label, i) =>
      h("tr", {}, h("th", { scope: "row" }, emphasised(label)), methods.map(({ cells }) => h("td", {}, cells[i]))),
    ),
  ]);

// How each kind of set is drawn. The kinds differ in texture, not only in colour.
import { surface } from "../shared/canvas.js";
import { h } from "../shared/dom.js";
import { colour, themed } from "../shared/theme.js";
import { EMPTY, NO_SET, ONE_CLASS, PENDING, UNSURE } from "./sets.js";

const TILE = 7;
const TEXTURES = {
  [UNSURE]: ["unsure-fill", "unsure", "M-1 8L8 -1M-1 1L1 -1M6 8L8 6"],
  [EMPTY]: ["panel", "text", "M1.5 3.5a2 2 0 1 0 4 0a2 2 0 1 0 -4 0"],
  [NO_SET]: ["panel", "muted", "M1.5 1.5l4 4M5.5 1.5l-4 4"],
};
const patterns = new Map();

function texture(pen, kind) {
  const [ground, ink, path] = TEXTURES[kind];
  const key = [kind, colour[ground], devicePixelRatio].join();
  if (!patterns.has(key)) {
    const tile = h("canvas");
    const { pen: tilePen } = surface(tile, { width: TILE, height: TILE });
    Object.assign(tilePen, { fillStyle: colour[ground], strokeStyle: colour[ink], lineWidth: 1.2 });
    tilePen.fillRect(0, 0, TILE + 1, TILE + 1);
    tilePen.stroke(new Path2D(path));
    const pattern = pen.createPattern(tile, "repeat");
    pattern.setTransform(new DOMMatrix().scale(TILE / tile.width));
    patterns.set(key, pattern);
  }
  return patterns.get(key);
}

export function fillOf(pen, model, kind) {
  if (kind === PENDING) return "transparent";
  return kind >= ONE_CLASS ? themed(model.classes[kind - ONE_CLASS].colour) : texture(pen, kind);
}

export function nameOf(model, kind) {
  if (kind >= ONE_CLASS) return model.classes[kind - ONE_CLASS].name;
  return { [PENDING]: "", [NO_SET]: "no set", [EMPTY]: "nothing fits", [UNSURE]: "unsure" }[kind];
}

/** The colour of words written on a class's fill. */
export const inkOn = (model, index) => (model.classes[index].quiet ? colour.text : colour.panel);

export function markColour(model, label) {
  const known = model?.classes.find(({ name }) => name === label);
  return known && !known.quiet ? themed(known.colour) : colour.muted;
}

export function chip(model, index) {
  const style = `background: ${themed(model.classes[index].colour)}; color: ${inkOn(model, index)}`;
  return h("span.chip", { style }, model.classes[index].name);
}

export function legend(model) {
  const kinds = [...model.classes.keys()].map((c) => ONE_CLASS + c).concat(UNSURE, EMPTY, NO_SET);
  return kinds.map((kind) => {
    const swatch = h("canvas.swatch");
    const { pen } = surface(swatch, { width: 14, height: 14 });
    pen.fillStyle = fillOf(pen, model, kind);
    pen.fillRect(0, 0, 14, 14);
    return h("span", {}, swatch, nameOf(model, kind));
  });
}

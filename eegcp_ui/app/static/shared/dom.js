// Builds elements. Strings only ever become text nodes, so nothing from a file is read as markup.

/** `h("button.quiet", { onclick, "aria-label": "Close" }, "×")` */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name in element) element[name] = value;
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces an element's children. Lists are flattened; null, undefined and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

/** A drop-down of [value, text] options, whose values keep their type. */
export function select(label, options, current, onChange) {
  return h(
    "select",
    {
      "aria-label": label,
      title: label,
      onchange: (event) => onChange(options[event.target.selectedIndex][0]),
    },
    options.map(([value, text]) => h("option", { selected: value === current }, text)),
  );
}

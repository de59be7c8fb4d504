// Menus and dialogs, on the browser's own, which close on Escape and keep the focus in order.
import { h } from "../shared/dom.js";

/** A button and the panel that it opens. `contents()` is called at each opening. */
export function menu(label, contents) {
  const panel = h(".panel.menu", { popover: "auto" });
  const button = h("button.opens", { popoverTargetElement: panel }, label);
  panel.onbeforetoggle = ({ newState }) => {
    if (newState !== "open") return;
    panel.replaceChildren(...contents(() => panel.hidePopover()).filter(Boolean));
    const { left, right, bottom } = button.getBoundingClientRect();
    const side = left < innerWidth * 0.7 ? `left: ${left}px` : `right: ${innerWidth - right}px`;
    panel.style.cssText = `top: ${bottom + 4}px; ${side}; max-height: ${innerHeight - bottom - 16}px`;
  };
  return Object.assign(h("span.holder", {}, button, panel), { button });
}

export function dialog(reader, title, ...contents) {
  const close = h("button", { onclick: () => box.close() }, "Close");
  const box = h(
    "dialog.panel",
    { "aria-label": title, onclose: () => box.remove(), closedby: "any" },
    h(".row.spread", {}, h("h2", {}, title), close),
    contents,
  );
  reader.root.append(box);
  box.showModal();
  return box;
}

export const field = (label, control) => h("label.row.spread", {}, label, control);

export function checkbox(label, checked, onChange) {
  const box = h("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return h("label.row", {}, box, label);
}

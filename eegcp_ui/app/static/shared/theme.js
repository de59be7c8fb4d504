// The colours of palette.py, in Streamlit's present theme.

/** Colour by name, for canvases. Style sheets have the same as `var(--name)`. */
export const colour = {};

let dark = false;

/** The present theme's half of a [light, dark] pair. */
export const themed = (pair) => pair[dark ? 1 : 0];

/** Keeps `colour` and `root` in step with the theme, and fires "theme" on `root` at a change. */
export function followTheme(root, colours) {
  const app = document.querySelector(".stApp");
  const apply = () => {
    dark = getComputedStyle(app).colorScheme === "dark";
    for (const [name, pair] of Object.entries(colours)) {
      colour[name] = themed(pair);
      root.style.setProperty(`--${name}`, colour[name]);
    }
    root.dispatchEvent(new Event("theme"));
  };
  const observer = new MutationObserver(apply);
  observer.observe(app, { attributeFilter: ["class"] });
  apply();
  return () => observer.disconnect();
}

// Runs a page's module inside a Streamlit component. See components.py.
import { followTheme } from "./theme.js";

const stylesheets = new Map();
const mounted = new WeakMap();

function loadStylesheet(href) {
  if (!stylesheets.has(href)) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    stylesheets.set(href, new Promise((resolve) => link.addEventListener("load", resolve)));
    document.head.append(link);
  }
  return stylesheets.get(href);
}

function start(parent, { module, colours, data }, emit) {
  const root = Object.assign(document.createElement("div"), { className: "eegcp" });
  parent.append(root);
  const stopFollowing = followTheme(root, colours);
  const running = Promise.all([
    import(module),
    loadStylesheet("/api/static/shared/base.css"),
    loadStylesheet(module.replace(/\.js$/, ".css")),
  ]).then(([page]) => root.isConnected && page.default(root, data, emit));
  return () => {
    stopFollowing();
    root.remove();
    running.then((cleanUp) => cleanUp && cleanUp());
  };
}

export function host({ parentElement, data, setTriggerValue }) {
  // Streamlit calls again on reruns and theme changes, which must not restart the module.
  const signature = JSON.stringify(data);
  if (mounted.get(parentElement)?.signature !== signature) {
    mounted.get(parentElement)?.stop();
    const stop = start(parentElement, data, (name, value = true) => setTriggerValue(name, value));
    mounted.set(parentElement, { signature, stop });
  }
  return () => {
    mounted.get(parentElement)?.stop();
    mounted.delete(parentElement);
  };
}

// The Review screen: lays out its parts around one shared reader.
import { h } from "../shared/dom.js";
import { getJson } from "../shared/requests.js";
import { controls } from "./controls.js";
import { evidencePanel } from "./evidence.js";
import { listenToKeys } from "./keys.js";
import { overviewPanel } from "./overview.js";
import { Reader } from "./reader.js";
import { toolbar } from "./toolbar.js";
import { tracePanel } from "./traces.js";

export default async function viewer(host, { api }, emit) {
  if (!api) return; // mounted early, only so that its modules load while a file is chosen
  const about = await getJson(`${api}/about`).catch((error) => {
    host.append(h("p", { role: "alert" }, error.message));
  });
  if (!about) return;
  const root = h(".viewer", { "data-testid": "eeg-viewer" });
  const reader = new Reader(root, api, about, emit);
  root.append(
    toolbar(reader),
    overviewPanel(reader),
    h("section.panel.reading", { "aria-label": "Traces" }, controls(reader), tracePanel(reader)),
    evidencePanel(reader),
    reader.toast,
  );
  host.append(root);
  listenToKeys(reader);
  reader.start(host);
  return () => reader.stop();
}

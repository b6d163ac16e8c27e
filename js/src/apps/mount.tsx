import { type ComponentChild, render } from "preact";
import { Bridge } from "../bridge/bridge";
import type { Model } from "../bridge/model";
import { Page, PageContext } from "../state/page";
import { explorerApp } from "./explorer";
import { labApp } from "./lab";

/** Builds a widget's state from its bridge, and returns what draws that state. */
// biome-ignore lint/suspicious/noExplicitAny: each app declares its own snapshots.
export type App = (bridge: Bridge<any>, page: Page) => ComponentChild;

const APPS: Record<string, App> = { explorer: explorerApp, lab: labApp };

/** Show a model in an element. Returns the function that takes it down again. */
export function mount(model: Model, element: HTMLElement): () => void {
  const root = element.appendChild(document.createElement("div"));
  root.className = "clusterlab";
  // Without these, JupyterLab takes "d d" to delete the cell, and shift-click to select cells.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());

  const page = new Page(root);
  const bridge = new Bridge(model, page);
  const app = APPS[model.get("_app") as string](bridge, page);
  render(<PageContext.Provider value={page}>{app}</PageContext.Provider>, root);
  return () => {
    render(null, root);
    page.dispose();
    root.remove();
  };
}

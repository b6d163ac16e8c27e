import { type ComponentChild, render } from "preact";
import { Bridge } from "../bridge/bridge";
import { type Host, type Model, sceneModel } from "../bridge/model";
import { Page, PageContext } from "../state/page";
import { explorerApp } from "./explorer";
import { labApp } from "./lab";
import { surveyApp } from "./survey";
import { type ShowScene, walkthroughApp } from "./walkthrough";

/** Builds a widget's state from its bridge, and returns what draws that state. */
// biome-ignore lint/suspicious/noExplicitAny: each app declares its own snapshots.
export type App = (bridge: Bridge<any>, page: Page, showScene: ShowScene) => ComponentChild;

const APPS: Record<string, App> = {
  explorer: explorerApp,
  lab: labApp,
  survey: surveyApp,
  walkthrough: walkthroughApp,
};

/** Show a model in an element. Returns the function that takes it down again. */
export function mount(model: Model, element: HTMLElement, host: Host | null): () => void {
  const root = element.appendChild(document.createElement("div"));
  root.className = "clusterlab";
  // Without these, JupyterLab takes "d d" to delete the cell, and shift-click to select cells.
  // Its shortcuts match the focused element itself, so the root's attribute alone does not stop them.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("focusin", ({ target }) =>
    (target as Element).setAttribute("data-lm-suppress-shortcuts", "true"),
  );
  root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());

  const page = new Page(root);
  const bridge = new Bridge(model, page);
  const showScene: ShowScene = async (scene, stage) =>
    mount(await sceneModel(model, host, scene), stage, host);
  const app = APPS[model.get("_app") as string](bridge, page, showScene);
  render(<PageContext.Provider value={page}>{app}</PageContext.Provider>, root);
  return () => {
    render(null, root);
    page.dispose();
    root.remove();
  };
}

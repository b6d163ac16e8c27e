import { computed, type ReadonlySignal, type Signal } from "@preact/signals";
import { type ComponentChild, render } from "preact";
import { Bridge } from "../bridge/bridge";
import { type Model, sceneModel } from "../bridge/model";
import { recoverFromStall } from "../bridge/stall";
import { Page, PageContext } from "../draw/page";
import { explorerApp } from "./explorer";
import { guardKeys } from "./hostKeys";
import { labApp } from "./lab";
import { surveyApp } from "./survey";
import { type ShowScene, walkthroughApp } from "./walkthrough";

// biome-ignore lint/suspicious/noExplicitAny: each app declares its own contract.
type Anything = any;

/** Builds a widget's state from its bridge, and returns what draws that state. */
type App = (bridge: Bridge<Anything>, page: Page, showScene: ShowScene) => ComponentChild;

/** Each app, and the snapshots of which it needs one to draw. A saved page has no status. */
const APPS: Record<string, [App, ...string[]]> = {
  explorer: [explorerApp, "_settings"],
  lab: [labApp, "_settings"],
  survey: [surveyApp, "_status", "_grid"],
  walkthrough: [walkthroughApp, "_stage"],
};

/** Show a model in an element. Returns the function that takes it down again. */
export function mount(
  model: Model,
  element: HTMLElement,
  isLost: Signal<boolean>,
  magnification?: ReadonlySignal<number>,
): () => void {
  const root = element.appendChild(document.createElement("div"));
  root.className = "clusterlab";
  // JupyterLab would take a shift-click to select cells.
  root.addEventListener("mousedown", (event) => event.shiftKey && event.stopPropagation());

  const page = new Page(root, magnification);
  page.onDispose(guardKeys(root));
  const bridge = new Bridge<Anything>(model, page, isLost);
  // Without it the widget is no worse off, so a host whose models differ is no error.
  recoverFromStall(model).catch(() => {});
  const showScene: ShowScene = async (scene, stage, magnified) =>
    mount(typeof scene === "string" ? await sceneModel(model, scene) : scene, stage, isLost, magnified);
  const [app, ...firsts] = APPS[model.get("_app") as string];
  const isLoaded = computed(() => firsts.some((name) => bridge.watch(name).value !== null));
  page.onDispose(
    isLoaded.subscribe((isReady) => {
      const waiting = <p class="cl-row cl-tool cl-note">Loading…</p>;
      const content = isReady ? app(bridge, page, showScene) : waiting;
      render(<PageContext.Provider value={page}>{content}</PageContext.Provider>, root);
    }),
  );
  return () => {
    render(null, root);
    page.dispose();
    root.remove();
  };
}

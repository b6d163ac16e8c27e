import "./styles/index.css";
import { signal } from "@preact/signals";
import { mount } from "./apps/mount";
import { type Model, savedModel, watchKernel } from "./bridge/model";

/** anywidget calls this once for each model, so what it holds outlives the model's views. */
export default () => {
  const isLost = signal(false);
  return {
    initialize: ({ model }: { model: Model }) => watchKernel(model, isLost),
    render({ model, el }: { model: Model; el: HTMLElement }) {
      // How ipywidgets marks the view of a model that has no comm, as one from a saved notebook.
      if (el.classList.contains("jupyter-widgets-disconnected")) isLost.value = true;
      return mount(model, el, isLost);
    },
  };
};

/** The entry point of pages written by `save_html`. */
export function renderSaved(state: Record<string, unknown>, element: HTMLElement): void {
  mount(savedModel(state), element, signal(false));
}

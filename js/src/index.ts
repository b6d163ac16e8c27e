import "./styles/index.css";
import { mount } from "./apps/mount";
import { type Model, savedModel } from "./bridge/model";

export default {
  render: ({ model, el }: { model: Model; el: HTMLElement }) => mount(model, el),
};

/** The entry point of pages written by `save_html`. */
export function renderSaved(state: Record<string, unknown>, element: HTMLElement): void {
  mount(savedModel(state), element);
}

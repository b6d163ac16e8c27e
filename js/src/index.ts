import "./styles/index.css";
import { mount } from "./apps/mount";
import { type Host, type Model, savedModel } from "./bridge/model";

export default {
  render: ({ model, el, host }: { model: Model; el: HTMLElement; host: Host }) => mount(model, el, host),
};

/** The entry point of pages written by `save_html`. */
export function renderSaved(state: Record<string, unknown>, element: HTMLElement): void {
  mount(savedModel(state), element, null);
}

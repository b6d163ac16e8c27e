import type { Signal } from "@preact/signals";

interface Emitter<Value> {
  connect(listener: (sender: unknown, value: Value) => void): void;
}

/** The part of anywidget's model that the bridge uses. */
export interface Model {
  get(name: string): unknown;
  on(event: string, callback: () => void): void;
  off(event: string, callback: () => void): void;
  /** Absent when no kernel was ever behind the model. */
  send?(content: unknown, callbacks?: unknown, buffers?: ArrayBuffer[]): void;
  widget_manager?: {
    get_model(id: string): Promise<Model>;
    /** Only Jupyter's own hosts have a kernel here. */
    kernel?: { disposed: Emitter<void>; statusChanged: Emitter<string> } | null;
  };
}

/** Note when the kernel behind a model goes. That the model has `send` says nothing: it always does. */
export function watchKernel(model: Model, isLost: Signal<boolean>): void {
  const lose = () => {
    isLost.value = true;
  };
  model.on("comm_live_update", lose);
  const kernel = model.widget_manager?.kernel;
  kernel?.disposed.connect(lose);
  kernel?.statusChanged.connect((_, status) => /restarting|dead/.test(status) && lose());
}

/** A walkthrough's scene: the live one by its model's id, or one in a saved page by its position. */
export async function sceneModel(model: Model, scene: string | number): Promise<Model> {
  // Not anywidget's `host.getModel`, which is newer than Colab's anywidget.
  if (typeof scene === "string" && model.widget_manager) return model.widget_manager.get_model(scene);
  return savedModel((model.get("_saved_scenes") as Record<string, unknown>[])[Number(scene)]);
}

/** Stands in for the model in a saved page. */
export function savedModel(state: Record<string, unknown>): Model {
  return { get: (name) => state[name], on() {}, off() {} };
}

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
  /** Only Jupyter's own hosts have a kernel here. */
  widget_manager?: { kernel?: { disposed: Emitter<void>; statusChanged: Emitter<string> } | null };
}

/** The part of anywidget's host that finds another widget's model. */
export interface Host {
  getModel(reference: string): Promise<Model>;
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

/** A walkthrough's scene: the live one by its reference, or one in a saved page by its position. */
export async function sceneModel(model: Model, host: Host | null, scene: string | number): Promise<Model> {
  if (typeof scene === "string" && host) return host.getModel(scene);
  return savedModel((model.get("_saved_scenes") as Record<string, unknown>[])[Number(scene)]);
}

/** Stands in for the model in a saved page. */
export function savedModel(state: Record<string, unknown>): Model {
  return { get: (name) => state[name], on() {}, off() {} };
}

import type { Signal } from "@preact/signals";
import { asBytes } from "./decode";
import { RecordedModel, type Recording } from "./recording";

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
  /** Only in a scene of a saved lesson. */
  recorded?: RecordedModel;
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

/** The model of a live walkthrough's scene. */
export async function sceneModel(model: Model, id: string): Promise<Model> {
  // Not anywidget's `host.getModel`, which is newer than Colab's anywidget.
  return model.widget_manager?.get_model(id) as Promise<Model>;
}

/** For a saved lesson, what makes a scene's model as that scene opens. A scene of text has none. */
export function recordedScenes(model: Model): ((position: number) => RecordedModel | undefined) | null {
  const saved = model.get("_recorded") as { texts: string[]; bytes: string; scenes: Recording[] } | undefined;
  if (!saved) return null;
  const archive = { texts: saved.texts, bytes: asBytes(saved.bytes) };
  return (position) => saved.scenes[position] && new RecordedModel(saved.scenes[position], archive);
}

/** Stands in for the model in a saved page. */
export function savedModel(state: Record<string, unknown>): Model {
  return { get: (name) => state[name], on() {}, off() {} };
}

/** The part of anywidget's model that the bridge uses. */
export interface Model {
  get(name: string): unknown;
  on(event: string, callback: () => void): void;
  off(event: string, callback: () => void): void;
  /** Absent when no kernel was ever behind the model. */
  send?(content: unknown, callbacks?: unknown, buffers?: ArrayBuffer[]): void;
}

/** Stands in for the model in a saved page. */
export function savedModel(state: Record<string, unknown>): Model {
  return { get: (name) => state[name], on() {}, off() {} };
}

// Stands in for Python and the page.
import { effect, signal } from "@preact/signals";
import { afterEach, beforeEach, vi } from "vitest";
import { Bridge } from "../src/bridge/bridge";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", globalThis);
  vi.stubGlobal("requestAnimationFrame", (tick) => setTimeout(tick, 10));
  vi.stubGlobal("cancelAnimationFrame", (frame) => clearTimeout(frame));
});
afterEach(() => vi.useRealTimers());

export const fakePage = () => ({
  effect,
  onDispose() {},
  isVisible: signal(true),
  isDark: signal(false),
  prefersStill: false,
});

function pack(snapshot) {
  const bytes = [];
  const json = JSON.stringify(snapshot, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const dtype = value.constructor.name.replace("Array", "").toLowerCase();
    return { dtype, data: [bytes.length, bytes.push(...new Uint8Array(value.buffer))] };
  });
  return { json, bytes: Uint8Array.from(bytes) };
}

export function connect() {
  const [state, listeners, sent] = [{}, {}, []];
  const model = {
    get: (name) => state[name],
    on: (event, callback) => Object.assign(listeners, { [event]: callback }),
    off() {},
    send: (content, _, buffers) => sent.push({ ...content, buffers }),
  };
  const publish = (name, snapshot) => {
    state[name] = pack(snapshot);
    listeners[`change:${name}`]?.();
  };
  const answer = (refusal = null) => {
    publish("_receipts", { [sent.at(-1).id]: refusal });
    return vi.advanceTimersByTimeAsync(0);
  };
  return { bridge: new Bridge(model, fakePage(), signal(false)), model, sent, answer, publish };
}

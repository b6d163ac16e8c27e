import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Bridge } from "../src/bridge/bridge";
import { LiveSettings } from "../src/state/settings";

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", globalThis);
});
afterEach(() => vi.useRealTimers());

function connect() {
  const [state, listeners, sent] = [{}, {}, []];
  const model = {
    get: (name) => state[name],
    on: (event, callback) => Object.assign(listeners, { [event]: callback }),
    off() {},
    send: (content) => sent.push(content),
  };
  const answer = (refusal = null) => {
    state._receipts = { [sent.at(-1).id]: refusal };
    listeners["change:_receipts"]();
  };
  return { bridge: new Bridge(model, { onDispose() {} }), sent, answer, listeners };
}

test("a burst of changes sends the first and the last", () => {
  const { bridge, sent, answer } = connect();
  for (let value = 0; value < 100; value++) bridge.request("set", { value });
  answer();
  answer();
  expect(sent.map(({ value }) => value)).toEqual([0, 99]);
});

test("an unanswered request is reported, then sent again under the same id", () => {
  const { bridge, sent, answer } = connect();
  bridge.request("set");
  vi.advanceTimersByTime(1000);
  expect(bridge.connection.value).toBe("waiting");
  vi.advanceTimersByTime(5000);
  expect(sent).toEqual([sent[0], sent[0]]);
  answer();
  expect(bridge.connection.value).toBe("live");
});

test("a refused setting falls back to Python's value", async () => {
  const { bridge, answer } = connect();
  const settings = new LiveSettings(bridge, () => ({ k: 3 }));
  const setting = settings.set({ k: 999 });
  expect(settings.values.value.k).toBe(999);
  answer("Too many.");
  await setting;
  expect([settings.values.value.k, bridge.refusal.value]).toEqual([3, "Too many."]);
});

test("once the kernel has gone, requests end at once and nothing is sent", async () => {
  const { bridge, sent, listeners } = connect();
  const waiting = bridge.request("set");
  listeners.comm_live_update();
  await Promise.all([waiting, bridge.request("set")]);
  expect(sent).toHaveLength(1);
  expect(bridge.offlineReason.value).toContain("kernel has gone");
});

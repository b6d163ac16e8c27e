import { expect, test, vi } from "vitest";
import { LiveSettings } from "../src/state/settings";
import { connect } from "./kernel";

test("a burst in one series sends the first and the last", () => {
  const { bridge, sent, answer } = connect();
  for (let value = 0; value < 100; value++) bridge.request("set", { value }, { series: "drag" });
  answer();
  answer();
  expect(sent.map(({ value }) => value)).toEqual([0, 99]);
});

test("an unanswered request is reported, then sent again under the same id", () => {
  const { bridge, sent, answer } = connect();
  bridge.request("stop", {});
  vi.advanceTimersByTime(1000);
  expect(bridge.isWaiting.value).toBe(true);
  vi.advanceTimersByTime(5000);
  expect(sent).toEqual([sent[0], sent[0]]);
  answer();
  expect(bridge.isWaiting.value).toBe(false);
});

test("a refused setting falls back to Python's value, and takes no other with it", async () => {
  const { bridge, sent, answer } = connect();
  const settings = new LiveSettings(bridge, () => ({ k: 3, seed: 0 }));
  settings.set({ seed: -1 });
  settings.set({ k: 4 });
  expect(settings.values.value).toEqual({ k: 4, seed: -1 });
  await answer("Too low.");
  expect(settings.values.value).toEqual({ k: 4, seed: 0 });
  await answer();
  expect(sent.map(({ values }) => values)).toEqual([{ seed: -1 }, { k: 4 }]);

  bridge.request("hover", {}, { isQuiet: true });
  expect(bridge.refusal.value).toBe("Too low.");
  settings.set({ k: 5 });
  expect(bridge.refusal.value).toBe(null);
});

test("once the kernel has gone, requests end at once and nothing is sent", async () => {
  const { bridge, sent } = connect();
  const waiting = [bridge.request("stop", {}), bridge.request("resume", {})];
  bridge.isLost.value = true;
  for (const refusal of await Promise.all([...waiting, bridge.request("stop", {})]))
    expect(refusal).toContain("no kernel");
  vi.advanceTimersByTime(20_000);
  expect(sent).toHaveLength(1);
});

test("a comm that throws means that the kernel has gone", async () => {
  const { bridge, model } = connect();
  model.send = () => JSON.parse("");
  expect(await bridge.request("stop", {})).toContain("no kernel");
});

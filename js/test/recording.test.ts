// A saved lesson's stand-in for Python.
import { signal } from "@preact/signals";
import { expect, test } from "vitest";
import { Bridge } from "../src/bridge/bridge";
import { RecordedModel } from "../src/bridge/recording";
import { LiveSettings } from "../src/state/settings";
import { fakePage } from "./kernel";

/** Each state's one snapshot says what led to it. Only the truncated loss has a cap. */
function open() {
  const texts: string[] = [];
  const state = (text, ...next) => ({ changes: { _shown: texts.push(JSON.stringify(text)) - 1 }, next });
  const to = (name, value, child) => [{ type: "set", values: { [name]: value } }, child];
  const withCounts = (text, ...next) =>
    state(text, ...next, ...[3, 4].map((k) => to("k", k, state(`${text}, k ${k}`))));
  const first = withCounts("plain", to("loss", "cut", withCounts("cut", to("cap", 5, withCounts("cap 5")))));
  const start = { loss: "plain", k: 2, method: "means" };
  const recording = { app: "", controls: ["loss", "cap", "k"], start, first, selections: [], cases: [] };
  const bridge = new Bridge(
    new RecordedModel(recording, { texts, bytes: new Uint8Array() }),
    fakePage(),
    signal(false),
  );
  const shown = bridge.watch("_shown");
  return { bridge, settings: new LiveSettings(bridge, () => ({})), shown };
}

test("settings combine in any order, and one lapses with the setting that it depends on", () => {
  const { settings, shown } = open();
  const seen = [
    { k: "3" },
    { cap: 5 },
    { loss: "cut" },
    { cap: 5 },
    { k: 2 },
    { loss: "plain" },
    { loss: "cut" },
  ].map((values) => {
    void settings.set(values);
    return shown.value;
  });
  expect(seen).toEqual(["plain, k 3", "plain, k 3", "cut, k 3", "cap 5, k 3", "cap 5", "plain", "cut"]);
});

test("a request of several settings is answered whole or not at all", async () => {
  const { bridge, settings, shown } = open();
  expect(await bridge.request("set", { values: { method: "tree", k: 3 } })).toMatch(/saved page/);
  expect(shown.value).toBe("plain");
  await settings.set({ method: "means", k: 3 });
  expect(shown.value).toBe("plain, k 3");
});

test("Undo takes back a whole gesture, and never a change that changed nothing", async () => {
  const { bridge, settings, shown } = open();
  await settings.set({ k: 2 });
  expect(bridge.obstacleTo("undo", {})).not.toBe(null);
  await settings.set({ loss: "cut" });
  for (const k of [3, 4]) await settings.set({ k }, "a drag");
  await bridge.request("undo", {});
  expect(shown.value).toBe("cut");
});

test("controls learn what is held", () => {
  const { settings } = open();
  expect([settings.nearestHeld("k", 9), settings.nextSeed("k", 3), settings.nextSeed("k", 4)]).toEqual([
    4, 4, 2,
  ]);
  expect(["k", "cap", "method"].map((name) => settings.obstacleToAny(name) === null)).toEqual([
    true,
    false,
    false,
  ]);
});

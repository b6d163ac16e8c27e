// Python writes these payloads afresh, so the two sides cannot drift apart unnoticed.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { decode, packMask, unpackMask } from "../src/bridge/decode";
import { countAtHeight, cutPaths } from "../src/compute/cut";
import { Replay } from "../src/compute/replay";
import { layOutTree } from "../src/compute/tree";

const root = new URL("../..", import.meta.url);
const written = execFileSync("python", ["tests/contract/write_payloads.py"], {
  cwd: root,
  env: { ...process.env, PYTHONPATH: "widget" },
  maxBuffer: 2 ** 26,
});
const { explorers, mask } = JSON.parse(written.toString());

describe.each(Object.entries(explorers))("%s", (_, { state: { _app, ...packed }, ...python }) => {
  const state = Object.fromEntries(Object.entries(packed).map(([name, each]) => [name, decode(each)]));
  const nRows = state._projection.x.length;

  test("every step replays to Python's labels, in any order", () => {
    const replay = new Replay(state._trace.steps, nRows);
    const steps = [...python.labelsByStep.keys()];
    for (const step of [...steps, ...steps.toReversed()]) {
      expect([...replay.labelsAt(step)]).toEqual(python.labelsByStep[step]);
    }
  });

  test("cuts equal Python's, by count and by height", () => {
    const layout = layOutTree(state._tree);
    python.cuts.forEach((paths, at) => {
      expect([...cutPaths(layout, at + 1)]).toEqual(paths);
    });
    for (const [height, count] of python.countsAtHeights) expect(countAtHeight(layout, height)).toBe(count);
  });

  test("silhouettes, positions and the selection arrive", () => {
    const [{ values, steps }, { x, axes }] = [state._silhouettes, state._projection];
    for (let row = 0; row < nRows; row++) {
      expect(values[row] / steps).toBeCloseTo(python.silhouettes[row], 4);
      expect(x[row] * axes[0].factor).toBeCloseTo(python.scores[row], 4);
    }
    const selected = unpackMask(state._selection.mask, nRows);
    expect([...selected.keys()].filter((row) => selected[row])).toEqual(python.selected);
  });
});

test("a mask is packed as Python packs it", () => {
  expect([...packMask(Uint8Array.from(mask.bits))]).toEqual(mask.packed);
});

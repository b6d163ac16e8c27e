import { expect, test } from "vitest";
import { decode } from "../src/bridge/decode";
import { barsBetween, sliceBars, sortBars } from "../src/compute/bars";
import { countAtHeight, cutPaths, heightOfCount, heightOfDrag } from "../src/compute/cut";
import { forestAfter } from "../src/compute/forest";
import { countSelectedBy, majorityLabels, nearestLabels } from "../src/compute/labels";
import { leafMarks, selectedShares } from "../src/compute/marks";
import { insidePolygon } from "../src/compute/polygon";
import { centersAt, trailOf } from "../src/compute/replay";
import { bestAngle, shareAlong, spreadOf } from "../src/compute/spread";
import { branchesIn, layOutTree } from "../src/compute/tree";
import { NO_ZOOM, Viewport } from "../src/compute/viewport";
import { chancesOf } from "../src/tools/seeding";

function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Single linkage of points whose gaps are these heights: each merge adds the next leaf. */
function chain(heights) {
  const nLeaves = heights.length + 1;
  const children = heights.flatMap((_, merge) => (merge ? [merge + 1, nLeaves + merge - 1] : [0, 1]));
  return layOutTree({
    children: Uint32Array.from(children),
    heights: Float64Array.from(heights),
    leafSizes: null,
  });
}

test("a cut at a merge's height includes that merge", () => {
  const layout = chain([1, 3, 16]);
  expect([2.999, 3].map((height) => countAtHeight(layout, height))).toEqual([3, 2]);
  for (const count of [1, 2, 3, 4]) expect(countAtHeight(layout, heightOfCount(layout, count))).toBe(count);
  expect([...cutPaths(layout, 3)]).toEqual([0, 0, 2, 1]);
});

test("a very deep tree is laid out without recursion", () => {
  const layout = chain(Array.from({ length: 50_000 }, (_, merge) => merge + 1));
  expect(new Set(layout.order).size).toBe(50_001);
  expect(branchesIn(layout, 0, 50_001, 1)).toHaveLength(100_001);
});

test("a forest colours whole clusters, and the pair that joins next", () => {
  const layout = chain([1, 3, 16]);
  const leaves = (nMerges) => [...forestAfter(layout, nMerges).labels.slice(0, 4)];
  expect([0, 1, 2, 3].map(leaves)).toEqual([
    [0, 3, 255, 255],
    [0, 0, 2, 255],
    [0, 0, 0, 1],
    [0, 0, 0, 0],
  ]);
});

test("bars are sorted within clusters, without noise", () => {
  const bars = sortBars(Int16Array.of(5, -7, 9, 1, 30_000), Uint8Array.of(1, 0, 1, 255, 0), 2);
  expect([...bars.order]).toEqual([4, 1, 2, 0]);
  expect(barsBetween(bars, 0.3, 0.6)).toEqual([
    { cluster: 0, from: 1, to: 2 },
    { cluster: 1, from: 2, to: 3 },
  ]);
});

test("thin bars share slices, and the last shows the worst row", () => {
  const labels = Uint8Array.of(0, 0, 255, 0, 0, 0, 0);
  const bars = sortBars(Int16Array.of(1, 6, 0, 3, 5, 2, 4), labels, 1);
  const { slices, sliceOfRow } = sliceBars(bars, labels.length, 1);
  expect(slices).toMatchObject([
    { row: 1, nRows: 3 },
    { row: 0, nRows: 3 },
  ]);
  expect([...sliceOfRow]).toEqual([1, 0, 2, 1, 0, 1, 0]);
  expect([...countSelectedBy(Uint8Array.of(1, 1, 1, 1, 0, 0, 0), sliceOfRow, 3)]).toEqual([1, 2, 1]);
});

test.each([1, 2, 3, 4])("a tangled lasso agrees with counting crossings (seed %i)", (seed) => {
  const random = seeded(seed);
  const polygon = Array.from({ length: 12 }, () => [random(), random()]);
  const [x, y] = [0, 1].map(() => Float32Array.from({ length: 500 }, random));
  const crossings = (row) =>
    polygon.filter(([x0, y0], at) => {
      const [x1, y1] = polygon[(at + 1) % polygon.length];
      return y0 > y[row] !== y1 > y[row] && x[row] < x0 + ((y[row] - y0) * (x1 - x0)) / (y1 - y0);
    }).length;
  expect([...insidePolygon(x, y, polygon)]).toEqual([...x.keys()].map((row) => crossings(row) % 2));
});

test("centres appear, glide, and start a new trail after a jump", () => {
  const steps = ["seed", "seed", "update", "relocate"].map((kind) => ({ kind }));
  const centers = Float32Array.of(0, 0, Number.NaN, Number.NaN, 0, 0, 4, 4, 2, 0, 4, 4, 9, 9, 4, 4);
  const trace = { steps, centers, colors: [0, 1] };
  expect(centersAt(trace, 0)).toHaveLength(1);
  expect(centersAt(trace, 0.5)[1]).toEqual({ cluster: 1, x: 4, y: 4, presence: 0.5 });
  expect(centersAt(trace, 1.5)[0].x).toBe(1);
  expect([2, 3].map((step) => trailOf(trace, 0, step).flat())).toEqual([
    [0, 0, 2, 0],
    [9, 9],
  ]);
});

test("zooming keeps equal scales, and the point under the pointer", () => {
  const [bounds, size] = [
    { left: 0, right: 10, low: 0, high: 1 },
    { width: 400, height: 300 },
  ];
  const whole = Viewport.fitting(bounds, size);
  const zoomed = Viewport.fitting(bounds, size, whole.zoomed(NO_ZOOM, 3, [50, 80]));
  expect(zoomed.xScale).toBeCloseTo(-3 * whole.yScale);
  zoomed.toPixels(...whole.fromPixels([50, 80])).forEach((pixel, axis) => {
    expect(pixel).toBeCloseTo([50, 80][axis]);
  });
});

test("the first component keeps 25 parts in 26", () => {
  const spread = spreadOf([3, -3, -0.8, 0.8], [4, -4, 0.6, -0.6]);
  expect(bestAngle(spread)).toBeCloseTo(53.13);
  expect(shareAlong(spread, bestAngle(spread))).toBeCloseTo(25 / 26);
});

test("chances follow the gap to a power, from 0 to infinity", () => {
  const chances = (power) =>
    [...chancesOf(Float32Array.of(0, 0.5, 1), power)].map((each) => +each.toFixed(3));
  expect([0, 2, Number.POSITIVE_INFINITY].map(chances)).toEqual([
    [0, 0.5, 0.5],
    [0, 0.2, 0.8],
    [0, 0, 1],
  ]);
});

test("labels by nearness and by majority", () => {
  expect([
    ...nearestLabels(
      [0, 6],
      [0, 0],
      [
        [10, 0],
        [1, 0],
      ],
    ),
  ]).toEqual([1, 0]);
  expect([...majorityLabels(Uint8Array.of(1, 2, 2, 7), [0, 0, 0, 1], 3)]).toEqual([2, 7, 255]);
});

test("an array that starts at an odd byte is decoded", () => {
  const message = new Uint8Array([9, ...new Uint8Array(Float32Array.of(1.5).buffer), 9]);
  const json = JSON.stringify({ dtype: "float32", data: [0, 4] });
  expect(decode({ json, bytes: new DataView(message.buffer, 1, 4) })).toEqual(Float32Array.of(1.5));
});

test("a selection marks the leaves in proportion, and a lone row still shows", () => {
  const layout = chain(Array.from({ length: 1999 }, (_, merge) => merge + 1));
  const leafOfRow = Uint16Array.from({ length: 200_000 }, (_, row) => row % 2000);
  const covered = (mask) =>
    leafMarks(layout, selectedShares(layout, mask, leafOfRow), (rows) => rows / 4, 500).reduce(
      (sum, { length }) => sum + length,
      0,
    );
  // A sixth of the rows in a quarter of the leaves.
  const mask = Uint8Array.from(leafOfRow, (leaf, row) => Number(leaf < 500 && row < 32_000));
  expect(covered(mask) / 500).toBeCloseTo(0.04, 3);
  expect(selectedShares(layout, mask, leafOfRow)[layout.root]).toBe(0.04);
  expect(covered(Uint8Array.from(leafOfRow, (_, row) => Number(row === 7)))).toBe(1);
});

test("a cut that is grabbed below its height moves only the way that it is dragged", () => {
  expect([11, 4].map((pointed) => heightOfDrag(50, 10, pointed))).toEqual([51, 4]);
  expect([11, 4].map((pointed) => heightOfDrag(10, 10, pointed))).toEqual([11, 4]);
});

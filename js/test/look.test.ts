// What keeps a picture readable and honest with many rows, many clusters and far rows.
import { sum } from "d3-array";
import { expect, test } from "vitest";
import { sliceBars, sortBars } from "../src/compute/bars";
import { pushedApart, spacedOut } from "../src/compute/crowding";
import { bulkHeight, bulkOf } from "../src/compute/far";
import { countSelectedBy } from "../src/compute/labels";
import { barMarks } from "../src/compute/marks";
import { histogram } from "../src/compute/strip";
import { layOutTree } from "../src/compute/tree";
import { categoryColors } from "../src/draw/palette";

test.each([3, 80])("of %i clusters' bars, a selection lights its share, and a lone row shows", (count) => {
  const [nRows, height] = [200_000, 300];
  const labels = Uint8Array.from({ length: nRows }, (_, row) => row % count);
  const values = Int16Array.from(labels, (_, row) => (row * 7919) % 30_000);
  const { slices, sliceOfRow } = sliceBars(sortBars(values, labels, count), nRows, height);
  const lit = (isSelected) => {
    const mask = Uint8Array.from(labels, (_, row) => Number(isSelected(row)));
    const marks = barMarks(slices, countSelectedBy(mask, sliceOfRow, slices.length + 1), height);
    return sum(marks, ({ thickness }) => thickness);
  };
  const whole = lit(() => true);
  expect(lit((row) => row < 8000) / whole).toBeCloseTo(0.04, 2);
  expect(lit((row) => values[row] < 1200) / whole).toBeCloseTo(0.04, 2);
  expect(lit((row) => row === 7)).toBe(1);
});

test("each of a few clusters that holds a selected row gets a mark", () => {
  const labels = Uint8Array.from({ length: 200_000 }, (_, row) =>
    row < 500 ? Math.min(5, row >> 4) : row % 6,
  );
  const values = Int16Array.from(labels, (_, row) => (row * 7919) % 30_000);
  const { slices, sliceOfRow } = sliceBars(sortBars(values, labels, 6), labels.length, 300);
  const mask = Uint8Array.from(labels, (_, row) => Number(row < 500));
  const marks = barMarks(slices, countSelectedBy(mask, sliceOfRow, slices.length + 1), 300);
  expect(new Set(marks.map(({ cluster }) => cluster)).size).toBe(6);
});

test("centres that coincide are parted, and others stay", () => {
  const [a, b, c, far] = pushedApart([...Array(3).fill([50, 50]), [200, 50]], 15);
  for (const [one, other] of [
    [a, b],
    [b, c],
    [a, c],
  ])
    expect(Math.hypot(one[0] - other[0], one[1] - other[1])).toBeGreaterThan(14);
  expect(far).toEqual([200, 50]);
});

test("a histogram of the selection counts only its rows", () => {
  const { counts } = histogram(Float32Array.of(0, 0, 1), new Uint8Array(3), 0, 2, 2, Uint8Array.of(1, 0, 0));
  expect(counts.map((bin) => bin[0])).toEqual([1, 0]);
});

test("no two of a column's 20 levels have nearly the same colour", () => {
  const colors = categoryColors(false)
    .slice(0, 20)
    .map((color) => [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16)));
  const gaps = colors.flatMap((one, at) =>
    colors.slice(at + 1).map((other) => Math.hypot(...one.map((channel, i) => channel - other[i]))),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(45);
});

test("numbers keep their distance, and the weightier of two gets the room", () => {
  const places = [0, 10, 30, 45, 100].map((x) => [x, 0]);
  expect([...spacedOut(places, [1, 5, 1, 1, 1], 24)].sort()).toEqual([1, 3, 4]);
});

const square = (...others) => {
  const points = [...Array.from({ length: 400 }, (_, at) => [at % 20, Math.floor(at / 20)]), ...others];
  return [0, 1].map((axis) => Float32Array.from(points, (point) => point[axis]));
};

test("the bulk leaves out a far row, and keeps one that is merely outside", () => {
  expect(bulkOf(...square([900, 5], [25, 5], [Number.NaN, Number.NaN]))).toEqual({
    bounds: { left: 0, right: 25, low: 0, high: 19 },
    far: [400],
  });
});

test.each([
  ["no row is far", square()],
  ["little would be gained", square([50, 5])],
  ["the far rows are a group", square(...Array(10).fill([900, 5]))],
  ["the rows are few", [Float32Array.of(0, 1, 2, 900), Float32Array.of(0, 1, 0, 1)]],
  [
    "the rest are one point",
    square([900, 5]).map((values) => values.map((value) => (value > 99 ? value : 0))),
  ],
])("every row is in view when %s", (_, points) => {
  expect(bulkOf(...points)).toBe(null);
});

test("a tree is scaled to its bulk only when a few rows tower over that", () => {
  const heightOf = (top, nFar) =>
    bulkHeight(
      layOutTree({
        children: Uint32Array.of(0, 1, 3, 2),
        heights: Float64Array.of(10, top),
        leafSizes: Uint32Array.of(200, 200, nFar),
      }),
    );
  expect([heightOf(700, 1), heightOf(20, 1), heightOf(700, 50)]).toEqual([10, Infinity, Infinity]);
});

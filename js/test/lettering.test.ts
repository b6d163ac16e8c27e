import { expect, test } from "vitest";
import { medoid, placeLabels } from "../src/compute/lettering";
import type { Point } from "../src/compute/polygon";

const SIZE = { width: 300, height: 200 };

test("crowded names never touch or leave the plot, and the weightiest keeps its place", () => {
  const labels = Array.from({ length: 40 }, (_, at) => ({
    text: "0123456789",
    at: [(at * 37) % 300, (at * 53) % 200] as Point,
    weight: at === 2 ? 2 : 1,
  }));
  const placed = placeLabels(labels, SIZE, [], 0);
  expect(placed.length).toBeGreaterThan(10);
  expect(placed[0].at).toEqual(labels[2].at);
  for (const [index, { at }] of placed.entries()) {
    expect(Math.abs(at[0] - 150)).toBeLessThanOrEqual(150 - 34);
    for (const other of placed.slice(0, index))
      expect(Math.abs(at[0] - other.at[0]) >= 67.9 || Math.abs(at[1] - other.at[1]) >= 14).toBe(true);
  }
});

test("a name keeps clear of its mark, and one that is out of view is not drawn", () => {
  const labels = [100, 400].map((x) => ({ text: "Name", at: [x, 100] as Point, weight: 1 }));
  expect(placeLabels(labels, SIZE, [[100, 100]], 10).map(({ at }) => at)).toEqual([[100, 118]]);
});

test("a group in two islands is named on the heavier", () => {
  const places = [0, 90, 100].map((x): Point => [x, 0]);
  expect(medoid(places, [5, 1, 1])).toEqual([0, 0]);
});

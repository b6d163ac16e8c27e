import { expect, test } from "vitest";
import { captionOf } from "../src/compute/caption";
import { magnificationOf } from "../src/compute/magnify";
import { gapToPath } from "../src/compute/polygon";
import { bestAngle, lineAngle } from "../src/compute/spread";
import { radiiOf } from "../src/tools/seeding";

test("discs have areas in proportion to their chances, however few the rows", () => {
  const chances = Float32Array.of(0.35, 0.16, 0.489, 0.001, 0);
  const areas = radiiOf(chances).map((radius) => radius ** 2);
  for (const [row, chance] of chances.entries()) expect(areas[row] / areas[0]).toBeCloseTo(chance / 0.35, 5);
  expect(Math.max(...areas)).toBeLessThan(17 ** 2);
});

test("a line's angle is always on the slider", () => {
  expect([179.6, 180, -0.2, -1, 365].map((angle) => Math.abs(Math.round(lineAngle(angle))))).toEqual([
    0, 0, 0, 179, 5,
  ]);
  expect(bestAngle({ xx: 2, xy: -1e-9, yy: 1 })).toBeCloseTo(0);
});

test("a path is near the points between its corners", () => {
  const path = [
    [0, 0],
    [100, 0],
    [100, 50],
  ];
  expect(
    [
      [50, 3],
      [104, 25],
      [-3, 4],
    ].map((point) => gapToPath(point, path)),
  ).toEqual([3, 4, 5]);
  expect(gapToPath([0, 0], [])).toBe(Number.POSITIVE_INFINITY);
});

test("a pick is called by the number on its ring", () => {
  const step = (kind) => ({ kind, cost: null, skipped: 0, moved: 0 });
  const trace = {
    steps: [step("seed"), step("seed"), step("assign")],
    colors: [0, 1],
    centers: Float32Array.of(Number.NaN, Number.NaN, 5, 5, 1, 1, 5, 5, 1, 1, 5, 5),
  };
  expect(captionOf(trace, 0)).toContain("picked centre 1, with 1 left");
  expect(captionOf(trace, 1)).toContain("picked centre 0, with none left");
});

test("screens of one shape show one layout, and a small one is not shrunk", () => {
  const laidOut = (width, height) => width / magnificationOf({ width, height }, true, false);
  expect([laidOut(1280, 720), laidOut(1920, 1080), laidOut(1024, 768), laidOut(400, 800)]).toEqual([
    1024, 1024, 1024, 400,
  ]);
});

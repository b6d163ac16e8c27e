import { expect, test } from "vitest";
import { captionOf } from "../src/compute/caption";
import { ellipseOf, shapeAt } from "../src/compute/replay";
import { boundsOf } from "../src/compute/viewport";
import { Explorer } from "../src/state/explorer";
import { connect, fakePage } from "./kernel";

test("an ellipse has the axes and the angle that its covariance was made from", () => {
  for (const degrees of [-80, -30, 0, 45, 89]) {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
    const found = ellipseOf(9 * cos ** 2 + sin ** 2, 8 * cos * sin, 9 * sin ** 2 + cos ** 2);
    expect(Object.values(found)).toEqual([6, 2, degrees].map((value) => expect.closeTo(value)));
  }
});

test("between two steps an ellipse is partly turned", () => {
  const trace = { colors: [0], steps: [{}, {}], shapes: Float32Array.of(9, 0, 1, 5, 4, 5) };
  const angles = [0, 0.5, 1, 7].map((position) => ellipseOf(...shapeAt(trace, 0, position)).degrees);
  expect(angles).toEqual([0, 22.5, 45, 45]);
});

test("a mixture's captions speak of Gaussians and the likelihood", () => {
  const steps = ["assign", "update", "assign"].map((kind) => ({ kind, cost: -1.5, moved: 0, skipped: 0 }));
  expect(steps.map((_, at) => captionOf({ isSoft: true, steps }, at))).toEqual([
    "Step 1 of 3+: Gaussians start on the clusters of k-means. Mean log-likelihood 1.5",
    "Step 2 of 3+: the Gaussians move and stretch to fit their rows. Mean log-likelihood 1.5",
    "Step 3 of 3+: rows are weighed again, and none changed cluster. Mean log-likelihood 1.5",
  ]);
});

test("a row with no place does not count in the bounds", () => {
  expect(boundsOf([Number.NaN, 1, 3], [Number.NaN, 4, 2])).toEqual({ left: 1, right: 3, low: 2, high: 4 });
});

test("the quick map stands in for a slow one, whose frames never run backwards", () => {
  const { bridge, publish } = connect();
  const projection = (map, space = "a") => ({
    space,
    map,
    plane: map + space,
    x: Float32Array.of(0),
    y: Float32Array.of(0),
  });
  publish("_settings", { values: { map: "neighbors" } });
  publish("_projection", projection("pca"));
  const { maps } = new Explorer(bridge, fakePage()).scatter;
  const shown = [maps.pictureId.value];
  for (const frame of [3, 0, 4, null]) {
    expect(maps.isSettled.value).toBe(false);
    publish("_slow_map", {
      space: "a",
      projection: projection("neighbors"),
      frame,
      frameId: `frame ${frame}`,
    });
    shown.push(maps.pictureId.value);
  }
  expect([maps.isSettled.value, ...shown]).toEqual([
    true,
    "pcaa",
    "frame 3",
    "frame 3",
    "frame 4",
    "frame null",
  ]);
  publish("_projection", projection("pca", "b"));
  expect([maps.isSettled.value, maps.pictureId.value]).toEqual([false, "pcab"]);
});

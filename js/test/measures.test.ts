import { expect, test } from "vitest";
import type { Sweep } from "../src/bridge/contract";
import { measuresOf } from "../src/compute/measures";

test("a measure with no values is left out, once none can come", () => {
  const sweep = {
    criterion: null,
    inertia: [null, null],
    silhouette: [null, 0.5],
    gap: [0, 1],
    stability: [null, 1],
  };
  const names = (complete: boolean) => measuresOf({ ...sweep, complete } as Sweep).map(({ name }) => name);
  expect(names(true)).toEqual(["Silhouette", "Gap", "Stability"]);
  expect(names(false)).toEqual(["Cost", "Silhouette", "Gap", "Stability"]);
});

import { expect, test } from "vitest";
import { bandAt, layOutHeatmap, runsOf, SWATCH_WIDTH, selectedShares } from "../src/compute/heatmap";

test("a height finds its band, or the nearest one", () => {
  const edges = [0, 0.1, 0.5, 1];
  expect([-1, 0, 0.1, 0.49, 0.5, 1, 2].map((share) => bandAt(edges, share))).toEqual([0, 0, 1, 1, 2, 2, 2]);
});

test("bands are selected in proportion, and runs end where the value changes", () => {
  expect(selectedShares(Uint8Array.of(1, 0, 0, 0, 1), (row) => [0, 0, 0, 0, 2][row], 3)).toEqual([
    0.25, 0, 1,
  ]);
  expect(runsOf([2, 2, -1, 2])).toEqual([
    [0, 2],
    [2, 3],
    [3, 4],
  ]);
});

test.each([true, false])(
  "nothing overlaps or leaves the plot, from its least width up (by row: %s)",
  (isByRow) => {
    for (const nColumns of [1, 9, 160]) {
      const legend = Array(21).fill(90);
      const texts = { nameWidths: [30, 150], columnWidths: Array(nColumns).fill(60), keyLabelWidth: 200 };
      const parts = { ...texts, nBands: 2, isByRow, stripLabelWidth: 80, legends: [legend] };
      const { leastWidth } = layOutHeatmap(parts, 0);
      for (const width of [leastWidth, leastWidth + 700]) {
        const { tree, names, clusters, strip, cells, selected, legends } = layOutHeatmap(parts, width);
        const spans = isByRow
          ? [tree, clusters, strip, cells, names, selected]
          : [names, clusters, strip, cells, selected];
        const edges = [0, ...spans.flatMap(({ left, width }) => [left, left + width]), width];
        expect(edges).toEqual(edges.toSorted((one, other) => one - other));
        expect(Math.max(...legends[0].map(([left]) => left)) + SWATCH_WIDTH + 90).toBeLessThanOrEqual(width);
      }
    }
  },
);

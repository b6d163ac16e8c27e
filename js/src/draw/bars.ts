import { group } from "d3-array";
import type { Slice, SlicedBars } from "../compute/bars";
import { countSelectedBy } from "../compute/labels";
import { barMarks } from "../compute/marks";
import { type ColorTable, FADED } from "./palette";
import type { Pen } from "./pen";

export interface BarScene extends SlicedBars {
  /** Where a row's bar ends, and where all of them start, in pixels. */
  endOf: (row: number) => number;
  zero: number;
  colors: ColorTable;
  selected: Uint8Array | null;
}

const OPACITY = 0.95;

/** Sorted bars. With a selection they fade, and its share of them is drawn again in full colour. */
export function paintBars(pen: Pen, scene: BarScene, height: number): void {
  const { slices, sliceOfRow, endOf, zero, colors, selected } = scene;
  const fill = (bars: Slice[], opacity: number) => {
    pen.globalAlpha = opacity;
    for (const [cluster, batch] of group(bars, ({ cluster }) => cluster)) {
      pen.fillStyle = colors[cluster];
      pen.beginPath();
      for (const { row, top, thickness } of batch)
        pen.rect(zero, top, endOf(row) - zero, thickness - (thickness > 3 ? 1 : 0));
      pen.fill();
    }
  };
  fill(slices, selected ? FADED : OPACITY);
  if (selected)
    fill(barMarks(slices, countSelectedBy(selected, sliceOfRow, slices.length + 1), height), OPACITY);
}

import type { Slice, SlicedBars } from "../compute/bars";
import { countSelectedBy } from "../compute/labels";
import { type ColorTable, FADED } from "./palette";
import type { Pen } from "./pen";

export interface BarScene extends SlicedBars {
  /** Where a row's bar ends, and where all of them start, in pixels. */
  endOf: (row: number) => number;
  zero: number;
  colors: ColorTable;
  selected: Uint8Array | null;
}

const STRENGTHS = 4;

/** Sorted bars. A slice is the stronger the more of its rows are selected. */
export function paintBars(pen: Pen, { slices, sliceOfRow, endOf, zero, colors, selected }: BarScene): void {
  const nSelected = selected && countSelectedBy(selected, sliceOfRow, slices.length + 1);
  const batches = colors.map(() => Array.from({ length: STRENGTHS + 1 }, (): Slice[] => []));
  slices.forEach((slice, index) => {
    const share = nSelected ? nSelected[index] / slice.nRows : 1;
    batches[slice.cluster][Math.ceil(share * STRENGTHS)].push(slice);
  });
  batches.forEach((byStrength, cluster) => {
    byStrength.forEach((batch, strength) => {
      if (!batch.length) return;
      pen.fillStyle = colors[cluster];
      pen.globalAlpha = strength ? 0.4 + (0.55 * strength) / STRENGTHS : FADED;
      pen.beginPath();
      for (const { row, top, thickness } of batch) {
        pen.rect(zero, top, endOf(row) - zero, thickness - (thickness > 3 ? 1 : 0));
      }
      pen.fill();
    });
  });
}

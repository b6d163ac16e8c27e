import type { Bars } from "../compute/bars";
import { type ColorTable, FADED } from "./palette";
import type { Pen } from "./pen";

export interface BarScene {
  bars: Bars;
  /** Where a row's bar ends, and where all of them start, in pixels. */
  endOf: (row: number) => number;
  zero: number;
  height: number;
  colors: ColorTable;
  selected: Uint8Array | null;
}

const SLICES_PER_PIXEL = 2;
const STRENGTHS = 4;

/** Sorted bars. Rows thinner than a slice share one, which is the stronger the more are selected. */
export function paintBars(pen: Pen, { bars, endOf, zero, height, colors, selected }: BarScene): void {
  for (const { cluster, start, stop, top, bottom } of bars.groups) {
    const nSlices = Math.min(stop - start, Math.ceil((bottom - top) * height * SLICES_PER_PIXEL));
    const thickness = ((bottom - top) * height) / nSlices;
    const byStrength: number[][] = Array.from({ length: STRENGTHS + 1 }, () => []);
    const rankOf = (slice: number) => start + Math.floor((slice * (stop - start)) / nSlices);
    for (let slice = 0; slice < nSlices; slice++) {
      const share = selected ? shareSelected(bars.order, selected, rankOf(slice), rankOf(slice + 1)) : 1;
      byStrength[Math.ceil(share * STRENGTHS)].push(slice);
    }
    pen.fillStyle = colors[cluster];
    byStrength.forEach((slices, strength) => {
      pen.globalAlpha = strength ? 0.4 + (0.55 * strength) / STRENGTHS : FADED;
      pen.beginPath();
      for (const slice of slices) {
        // The last slice shows the cluster's worst row, which a reader looks for.
        const row = bars.order[slice === nSlices - 1 ? stop - 1 : rankOf(slice)];
        pen.rect(
          zero,
          top * height + slice * thickness,
          endOf(row) - zero,
          thickness - (thickness > 3 ? 1 : 0),
        );
      }
      pen.fill();
    });
  }
}

function shareSelected(order: Uint32Array, selected: Uint8Array, from: number, to: number): number {
  let count = 0;
  for (let rank = from; rank < to; rank++) count += selected[order[rank]];
  return count / (to - from);
}

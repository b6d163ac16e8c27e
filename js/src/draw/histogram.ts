import { HISTOGRAM_TOP, type Histogram } from "../compute/strip";
import type { Size } from "../compute/viewport";
import type { ColorTable } from "./palette";
import type { Pen } from "./pen";

/** Bins across the plot's width, stacked by label. */
export function paintHistogram(
  pen: Pen,
  size: Size,
  { counts, tallest }: Histogram,
  colors: ColorTable,
  strength = 1,
): void {
  const [binWidth, rowHeight] = [size.width / counts.length, (size.height * HISTOGRAM_TOP) / tallest];
  pen.globalAlpha = 0.7 * strength;
  counts.forEach((bin, index) => {
    let top = size.height;
    bin.forEach((count, label) => {
      if (!count) return;
      top -= count * rowHeight;
      pen.fillStyle = colors[label];
      pen.beginPath();
      pen.rect(index * binWidth + 0.5, top, binWidth - 1, count * rowHeight);
      pen.fill();
    });
  });
}

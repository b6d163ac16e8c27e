import type { Viewport } from "../compute/viewport";
import { type ColorTable, FADED } from "./palette";
import { circle, type Pen } from "./pen";

export interface PointStyle {
  labels: Uint8Array;
  colors: ColorTable;
  /** Rows with 0 here fade. */
  selected?: Uint8Array | null;
}

/** Past this many points, round marks give way to a `Raster`. */
export const ROUND_MARKS = 4000;

export const markRadius = (nPoints: number): number => Math.max(1.5, Math.min(4.5, 9 / nPoints ** 0.21));

/** Round marks, batched by colour. `radiusOf` may size each row, or hide it with 0. */
export function paintMarks(
  pen: Pen,
  viewport: Viewport,
  { x, y }: { x: ArrayLike<number>; y: ArrayLike<number> },
  { labels, colors, selected }: PointStyle,
  radiusOf: (row: number) => number = () => markRadius(x.length),
  opacity = 0.8,
): void {
  const [faded, strong] = [new Map<number, number[]>(), new Map<number, number[]>()];
  for (let row = 0; row < x.length; row++) {
    const batches = selected && !selected[row] ? faded : strong;
    if (!batches.has(labels[row])) batches.set(labels[row], []);
    batches.get(labels[row])?.push(row);
  }
  for (const batches of [faded, strong]) {
    pen.globalAlpha = batches === faded ? FADED * opacity : opacity;
    for (const [label, rows] of batches) {
      pen.fillStyle = colors[label];
      pen.beginPath();
      for (const row of rows) circle(pen, ...viewport.toPixels(x[row], y[row]), radiusOf(row));
      pen.fill();
    }
  }
}

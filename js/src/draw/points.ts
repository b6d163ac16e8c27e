import type { Viewport } from "../compute/viewport";
import { type ColorTable, FADED } from "./palette";
import { circle, type Pen } from "./pen";

export interface PointStyle {
  labels: Uint8Array;
  colors: ColorTable;
  /** Rows with 0 here fade. */
  selected?: Uint8Array | null;
  /** In 255ths. Less certain rows are fainter, unless a selection is what fades rows. */
  certainty?: Uint8Array | null;
}

const [PALEST, N_STRENGTHS] = [0.2, 16];

/** The share of its opacity that a row keeps, by its certainty. A toss-up between two keeps a third. */
export const STRENGTHS = Float32Array.from(
  { length: 256 },
  (_, certainty) => Math.round(N_STRENGTHS * (PALEST + (1 - PALEST) * (certainty / 255) ** 3)) / N_STRENGTHS,
);

/** Past this many points, round marks give way to a `Raster`. */
export const ROUND_MARKS = 4000;

export const markRadius = (nPoints: number): number => Math.max(1.5, Math.min(4.5, 9 / nPoints ** 0.21));

/** Round marks, batched by colour. `radiusOf` may size each row, or hide it with 0. */
export function paintMarks(
  pen: Pen,
  viewport: Viewport,
  { x, y }: { x: ArrayLike<number>; y: ArrayLike<number> },
  { labels, colors, selected, certainty }: PointStyle,
  radiusOf: (row: number) => number = () => markRadius(x.length),
  opacity = 0.8,
): void {
  const strengthOf = (row: number) => {
    if (selected) return selected[row] ? 1 : FADED;
    return certainty ? STRENGTHS[certainty[row]] : 1;
  };
  const byStrength = new Map<number, Map<number, number[]>>();
  for (let row = 0; row < x.length; row++) {
    if (Number.isNaN(x[row])) continue;
    const batches = byStrength.get(strengthOf(row)) ?? new Map<number, number[]>();
    byStrength.set(strengthOf(row), batches);
    if (!batches.has(labels[row])) batches.set(labels[row], []);
    batches.get(labels[row])?.push(row);
  }
  for (const [strength, batches] of [...byStrength].sort(([a], [b]) => a - b)) {
    pen.globalAlpha = strength * opacity;
    for (const [label, rows] of batches) {
      pen.fillStyle = colors[label];
      pen.beginPath();
      for (const row of rows) circle(pen, ...viewport.toPixels(x[row], y[row]), radiusOf(row));
      pen.fill();
    }
  }
}

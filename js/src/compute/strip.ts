import { type Bounds, type Size, Viewport, type Zoom } from "./viewport";

// One column is drawn as a strip of points over a histogram. Heights run from 0 to 1.
export const STRIP_MIDDLE = 0.84;
export const HISTOGRAM_TOP = 0.66;
const STRIP_THICKNESS = 0.22;
const GOLDEN_RATIO = 0.6180339887;

/** Heights that spread points evenly through the strip, so that equal values don't hide each other. */
export function jitter(nRows: number): Float32Array {
  const heights = new Float32Array(nRows);
  for (let row = 0; row < nRows; row++) {
    heights[row] = STRIP_MIDDLE + STRIP_THICKNESS * (((0.5 + row * GOLDEN_RATIO) % 1) - 0.5);
  }
  return heights;
}

export function stripViewport(bounds: Bounds, size: Size, zoom: Zoom): Viewport {
  const { xScale, xShift } = Viewport.fitting({ ...bounds, low: 0, high: 0 }, size, zoom);
  return new Viewport(size, xScale, xShift, -size.height, size.height);
}

/** For each of equal bins between two values, how many rows have each of the 256 labels. With a mask, only its rows count. */
export function histogram(
  x: Float32Array,
  labels: Uint8Array,
  from: number,
  to: number,
  nBins: number,
  mask: Uint8Array | null = null,
) {
  const counts = Array.from({ length: nBins }, () => new Uint32Array(256));
  for (let row = 0; row < x.length; row++) {
    const bin = Math.floor(((x[row] - from) / (to - from)) * nBins);
    if (bin >= 0 && bin < nBins && (!mask || mask[row])) counts[bin][labels[row]]++;
  }
  const tallest = Math.max(1, ...counts.map((bin) => bin.reduce((sum, count) => sum + count)));
  return { counts, tallest };
}

export type Histogram = ReturnType<typeof histogram>;

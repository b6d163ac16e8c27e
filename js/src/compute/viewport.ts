import type { Point } from "./polygon";

export interface Size {
  width: number;
  height: number;
}

export interface Bounds {
  left: number;
  right: number;
  low: number;
  high: number;
}

/** How far the user has zoomed, and the offset from the data's middle that is in the plot's middle. */
export interface Zoom {
  level: number;
  x: number;
  y: number;
}

export const NO_ZOOM: Zoom = { level: 1, x: 0, y: 0 };

const MAX_LEVEL = 5000;
const PADDING = 12;

export function boundsOf(x: ArrayLike<number>, y: ArrayLike<number>): Bounds {
  let [left, right, low, high] = [Infinity, -Infinity, Infinity, -Infinity];
  // A row with no place has NaN, which fails every comparison.
  for (let row = 0; row < x.length; row++) {
    if (x[row] < left) left = x[row];
    if (x[row] > right) right = x[row];
    if (y[row] < low) low = y[row];
    if (y[row] > high) high = y[row];
  }
  return { left, right, low, high };
}

/** The map from coordinates to pixels: `x * xScale + xShift`, and likewise for y. */
export class Viewport {
  constructor(
    readonly size: Size,
    readonly xScale: number,
    readonly xShift: number,
    readonly yScale: number,
    readonly yShift: number,
  ) {}

  /** Shows the bounds with equal scales on both axes, so that distances look true. */
  static fitting(bounds: Bounds, size: Size, zoom: Zoom = NO_ZOOM): Viewport {
    const [width, height] = [bounds.right - bounds.left, bounds.high - bounds.low];
    const fit = Math.min((size.width - 2 * PADDING) / width, (size.height - 2 * PADDING) / height);
    const scale = (Number.isFinite(fit) ? Math.abs(fit) : size.height / 2) * zoom.level;
    const [x, y] = [bounds.left + width / 2 + zoom.x, bounds.low + height / 2 + zoom.y];
    return new Viewport(size, scale, size.width / 2 - x * scale, -scale, size.height / 2 + y * scale);
  }

  toPixels(x: number, y: number): Point {
    return [x * this.xScale + this.xShift, y * this.yScale + this.yShift];
  }

  fromPixels([x, y]: Point): Point {
    return [(x - this.xShift) / this.xScale, (y - this.yShift) / this.yScale];
  }

  /** Magnify around a pixel, which stays over the same coordinates. */
  zoomed(zoom: Zoom, factor: number, [x, y]: Point = [this.size.width / 2, this.size.height / 2]): Zoom {
    const level = Math.max(0.5, Math.min(MAX_LEVEL, zoom.level * factor));
    const pull = 1 - zoom.level / level;
    const [right, down] = [(this.size.width / 2 - x) * pull, (this.size.height / 2 - y) * pull];
    return { ...this.panned(zoom, right, down), level };
  }

  /** Move the picture by some pixels. */
  panned(zoom: Zoom, right: number, down: number): Zoom {
    return { level: zoom.level, x: zoom.x - right / this.xScale, y: zoom.y - down / this.yScale };
  }

  /** The point drawn nearest to a pixel, if any is within reach. */
  nearest(x: Float32Array, y: Float32Array, [left, top]: Point, reach: number): number | null {
    let [best, bestSquare]: [number | null, number] = [null, reach * reach];
    for (let row = 0; row < x.length; row++) {
      const across = x[row] * this.xScale + this.xShift - left;
      const down = y[row] * this.yScale + this.yShift - top;
      if (across * across + down * down < bestSquare)
        [best, bestSquare] = [row, across * across + down * down];
    }
    return best;
  }
}

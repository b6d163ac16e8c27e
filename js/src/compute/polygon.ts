import { extent, sum } from "d3-array";

export type Point = [x: number, y: number];

export const middleOf = (points: Point[]): Point =>
  [0, 1].map((axis) => sum(points, (point) => point[axis]) / points.length) as Point;

const BANDS = 128;

/** 1 for each point inside a polygon, by the even-odd rule. */
export function insidePolygon(x: Float32Array, y: Float32Array, polygon: Point[]): Uint8Array {
  const inside = new Uint8Array(x.length);
  const [left = 0, right = 0] = extent(polygon, (point) => point[0]);
  const [low = 0, high = 0] = extent(polygon, (point) => point[1]);
  if (low === high) return inside;

  // Each point meets only the edges in its own horizontal band, so a long lasso costs no more.
  const bandOf = (height: number) => Math.floor(((height - low) / (high - low)) * BANDS);
  const bands: number[][] = Array.from({ length: BANDS + 1 }, () => []);
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [lower, upper] = from[1] < to[1] ? [from, to] : [to, from];
    const slope = (upper[0] - lower[0]) / (upper[1] - lower[1]);
    for (let band = bandOf(lower[1]); band <= bandOf(upper[1]); band++) {
      bands[band].push(lower[1], upper[1], lower[0], slope);
    }
  });

  for (let row = 0; row < x.length; row++) {
    const height = y[row];
    if (!(height >= low && height <= high) || x[row] < left || x[row] > right) continue;
    const edges = bands[bandOf(height)];
    for (let at = 0; at < edges.length; at += 4) {
      const spansHeight = edges[at] <= height && height < edges[at + 1];
      if (spansHeight && x[row] < edges[at + 2] + (height - edges[at]) * edges[at + 3]) inside[row] ^= 1;
    }
  }
  return inside;
}

/** The distance from a point to the nearest place on a path, between its corners too. */
export function gapToPath([x, y]: Point, path: Point[]): number {
  return path.reduce((least, end, at) => {
    const start = path[Math.max(0, at - 1)];
    const [across, down, right, below] = [end[0] - start[0], end[1] - start[1], x - start[0], y - start[1]];
    const share = Math.max(0, Math.min(1, (right * across + below * down) / (across ** 2 + down ** 2 || 1)));
    return Math.min(least, Math.hypot(right - share * across, below - share * down));
  }, Number.POSITIVE_INFINITY);
}

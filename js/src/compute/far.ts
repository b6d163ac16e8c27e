import { childrenOf, type TreeLayout } from "./tree";
import { type Bounds, boundsOf } from "./viewport";

// A few far rows would squeeze all the others into a corner, so the plots first fit the rest: the bulk.
const [FEWEST_ROWS, FAR_SHARE] = [20, 0.005];
/** The bulk is fitted only if that enlarges it this much. */
const LEAST_GAIN = 3;
const SAMPLE = 20_000;

const mostFar = (nRows: number) => (nRows < FEWEST_ROWS ? 0 : Math.ceil(FAR_SHARE * nRows));

const spanOf = ({ left, right, low, high }: Bounds) => Math.max(right - left, high - low);

/** The bounds of the bulk, and the rows beyond them. Null if no rows are far enough to matter. */
export function bulkOf(x: Float32Array, y: Float32Array): { bounds: Bounds; far: number[] } | null {
  const every = Math.ceil(x.length / SAMPLE);
  const [[left, right], [low, high]] = [x, y].map((values) => {
    const sample = Float32Array.from({ length: values.length / every }, (_, at) => values[at * every]);
    const sorted = sample.filter(Number.isFinite).sort();
    return [sorted[mostFar(sorted.length)], sorted[sorted.length - 1 - mostFar(sorted.length)]];
  });
  const [reach, whole] = [spanOf({ left, right, low, high }), spanOf(boundsOf(x, y))];
  if (!(reach > 0 && whole > LEAST_GAIN * reach)) return null;
  const [near, far] = [{ x: x.slice(), y: y.slice() }, [] as number[]];
  for (let row = 0; row < x.length; row++) {
    if (Math.max(left - x[row], x[row] - right, low - y[row], y[row] - high) > reach) {
      near.x[row] = near.y[row] = Number.NaN;
      far.push(row);
    }
  }
  const bounds = boundsOf(near.x, near.y);
  return whole > LEAST_GAIN * spanOf(bounds) ? { bounds, far } : null;
}

/** The height of the bulk's branch, where the merges that add far rows tower over it. Otherwise Infinity. */
export function bulkHeight(layout: TreeLayout): number {
  const { root, sizes, heights, nLeaves } = layout;
  let height = Number.POSITIVE_INFINITY;
  for (let node = root; node >= nLeaves; ) {
    const [larger] = childrenOf(layout, node).sort((a, b) => sizes[b] - sizes[a]);
    if (sizes[root] - sizes[larger] > mostFar(sizes[root])) break;
    if (heights[larger] > 0 && Math.min(height, heights[root]) > LEAST_GAIN * heights[larger])
      height = heights[larger];
    node = larger;
  }
  return height;
}

import type { TreeLayout } from "./tree";

/** Widening thin marks, so that a lone row shows, may cover this much more of the width in all. */
const WIDENING = 0.02;

/** By node: the share of its drawn rows that are selected. */
export function selectedShares(
  { children, nLeaves }: TreeLayout,
  mask: Uint8Array,
  leafOfRow: ArrayLike<number> | null | undefined,
): Float64Array {
  const [selected, all] = [new Float64Array(2 * nLeaves - 1), new Float64Array(2 * nLeaves - 1)];
  for (let row = 0; row < mask.length; row++) {
    const leaf = leafOfRow ? leafOfRow[row] : row;
    selected[leaf] += mask[row];
    all[leaf]++;
  }
  for (let merge = 0; merge < nLeaves - 1; merge++) {
    const [left, right] = [children[2 * merge], children[2 * merge + 1]];
    selected[nLeaves + merge] = selected[left] + selected[right];
    all[nLeaves + merge] = all[left] + all[right];
  }
  return selected.map((count, node) => count && count / all[node]);
}

/** A mark under each leaf in view, in pixels, that covers its selected share. */
export function leafMarks(
  { order, starts, sizes }: TreeLayout,
  shares: ArrayLike<number>,
  x: (rows: number) => number,
  width: number,
): { leaf: number; left: number; length: number }[] {
  const marks = [];
  for (const leaf of order) {
    if (!shares[leaf]) continue;
    const [left, right] = [x(starts[leaf]), x(starts[leaf] + sizes[leaf])];
    if (right > 0 && left < width) marks.push({ leaf, left, length: shares[leaf] * (right - left) });
  }
  const thinnest = Math.min(1, (WIDENING * width) / marks.length);
  for (const mark of marks) mark.length = Math.max(thinnest, mark.length);
  return marks;
}

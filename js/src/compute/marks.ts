import type { Slice } from "./bars";
import type { TreeLayout } from "./tree";

/** Widening thin marks, so that a lone row shows, may cover this much more of a plot in all. */
export const WIDENING = 0.01;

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

/**
 * The bars to light, which together are as thick as the selected rows' own would be.
 *
 * The selected parts of partly selected slices are saved up until they make a line of one pixel.
 */
export function barMarks(slices: Slice[], nSelected: ArrayLike<number>, height: number): Slice[] {
  const [marks, leftovers]: Slice[][] = [[], []];
  let [saved, isMarked, latest]: [number, boolean, Slice | null] = [0, false, null];
  slices.forEach((slice, at) => {
    if (nSelected[at] === slice.nRows) {
      marks.push(slice);
      isMarked = true;
    } else if (nSelected[at]) {
      saved += (slice.thickness * nSelected[at]) / slice.nRows;
      latest = { ...slice, top: Math.floor(slice.top), thickness: 1 };
      if (saved >= 1) {
        marks.push(latest);
        [saved, isMarked] = [saved - 1, true];
      }
    }
    if (slices[at + 1]?.cluster === slice.cluster) return;
    if (latest && saved) (isMarked ? marks : leftovers).push({ ...latest, thickness: saved });
    [saved, isMarked, latest] = [0, false, null];
  });
  const thinnest = Math.min(1, (WIDENING * height) / leftovers.length);
  return [...marks, ...leftovers.map((mark) => ({ ...mark, thickness: Math.max(thinnest, mark.thickness) }))];
}

/** Whether an item is in an evenly scattered share of all items. A larger share holds the smaller ones. */
export const isInShare = (item: number, share: number): boolean =>
  (Math.imul(item, 0x9e3779b1) >>> 0) / 2 ** 32 < share;

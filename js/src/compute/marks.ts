import { groups } from "d3-array";
import type { Slice } from "./bars";
import { FEW_CLUSTERS } from "./crowding";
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

/** A stretch along an axis, in pixels, of which a share is selected. */
interface Piece {
  start: number;
  length: number;
  share: number;
}

/**
 * Marks that together are as long as the selected shares of some pieces.
 *
 * A canvas loses what is much thinner than a pixel, so such parts are saved up until they make a whole one.
 */
function marksOn<Each extends Piece>(pieces: Each[], axisLength: number): Each[] {
  const thinnest = Math.min(1, (WIDENING * axisLength) / pieces.length);
  let saved = 0;
  return pieces.flatMap((piece) => {
    const length = Math.max(thinnest, piece.share * piece.length);
    if (length >= 0.5) return { ...piece, length };
    const lacking = 0.5 - saved;
    saved += length;
    if (length < lacking) return [];
    saved -= 1;
    return { ...piece, start: Math.floor(piece.start + (lacking / length) * piece.length), length: 1 };
  });
}

/** The marks under the selected leaves in view. */
export function leafMarks(
  { order, starts, sizes }: TreeLayout,
  shares: ArrayLike<number>,
  x: (rows: number) => number,
  width: number,
): { leaf: number; start: number; length: number }[] {
  const pieces = [];
  for (const leaf of order) {
    if (!shares[leaf]) continue;
    const [start, end] = [x(starts[leaf]), x(starts[leaf] + sizes[leaf])];
    if (end > 0 && start < width) pieces.push({ leaf, start, length: end - start, share: shares[leaf] });
  }
  return marksOn(pieces, width);
}

/** The bars to light, given how many rows of each slice are selected. */
export function barMarks(slices: Slice[], nSelected: ArrayLike<number>, height: number): Slice[] {
  const pieces = slices.flatMap((slice, at) =>
    nSelected[at]
      ? { slice, start: slice.top, length: slice.thickness, share: nSelected[at] / slice.nRows }
      : [],
  );
  // Each of a few clusters shows at least one mark. For many, that would overstate the selection.
  const byCluster = groups(pieces, ({ slice }) => slice.cluster).map(([, own]) => own);
  const marks = (byCluster.length > FEW_CLUSTERS ? [pieces] : byCluster).flatMap((own) => {
    const found = marksOn(own, (height * own.length) / pieces.length);
    const middle = own[own.length >> 1];
    return found.length ? found : { ...middle, start: Math.floor(middle.start), length: 1 };
  });
  return marks.map(({ slice, start, length }) => ({
    ...slice,
    top: start,
    thickness: length,
  }));
}

/** Whether an item is in an evenly scattered share of all items. A larger share holds the smaller ones. */
export const isInShare = (item: number, share: number): boolean =>
  (Math.imul(item, 0x9e3779b1) >>> 0) / 2 ** 32 < share;

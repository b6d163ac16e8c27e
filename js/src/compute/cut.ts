import { bisectRight } from "d3-array";
import { childrenOf, leavesOf, type TreeLayout } from "./tree";

/**
 * Each leaf's cluster when the last `count - 1` merges are undone.
 *
 * At each split the side with more rows keeps its number, and so its colour; the other side takes the
 * next one. Python's `Tree.cut` numbers them the same way.
 */
export function cutPaths(layout: TreeLayout, count: number): Uint8Array {
  const paths = new Uint8Array(layout.nLeaves);
  for (let path = 1; path < count; path++) {
    const [left, right] = childrenOf(layout, layout.root - path + 1);
    const lighter = layout.sizes[left] >= layout.sizes[right] ? right : left;
    for (const leaf of leavesOf(layout, lighter)) paths[leaf] = path;
  }
  return paths;
}

/** A cut at a merge's exact height includes that merge. */
export function countAtHeight({ levels, nLeaves }: TreeLayout, height: number): number {
  return nLeaves - bisectRight(levels, height);
}

/** Midway through the heights that give this many clusters. */
export function heightOfCount({ levels, nLeaves }: TreeLayout, count: number): number {
  const below = levels[nLeaves - count - 1] ?? 0;
  return (below + (levels[nLeaves - count] ?? below * 1.08)) / 2;
}

/**
 * Where a drag takes the cut: to the height under the pointer, but never against the drag's direction.
 * That matters when a zoom has left the cut above the plot, so that it is grabbed below its true height.
 */
export function heightOfDrag(start: number, grabbed: number, pointed: number): number {
  return pointed > grabbed ? Math.max(pointed, start + pointed - grabbed) : Math.min(start, pointed);
}

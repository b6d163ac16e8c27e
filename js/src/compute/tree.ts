import type { Tree } from "../bridge/contract";

/** Nodes are numbered as in SciPy: the leaves, then one per merge. Nothing here recurses. */
export interface TreeLayout {
  nLeaves: number;
  root: number;
  children: Uint32Array;
  /** By node. Leaves are at 0. */
  heights: Float64Array;
  /** By merge: the highest merge so far, which differs from its own height after an inversion. */
  levels: Float64Array;
  /** By node: rows under it, and rows to its left. Together they give its extent across the plot. */
  sizes: Float64Array;
  starts: Float64Array;
  /** By node: where its stem stands. */
  stems: Float64Array;
  /** The leaves from left to right; a node has `leafCounts` of them from `firstLeaves` on. */
  order: Uint32Array;
  firstLeaves: Uint32Array;
  leafCounts: Uint32Array;
}

export function layOutTree(tree: Pick<Tree, "children" | "heights" | "leafSizes">): TreeLayout {
  const { children } = tree;
  const nLeaves = tree.heights.length + 1;
  const nNodes = 2 * nLeaves - 1;
  const [heights, sizes, starts, stems] = Array.from({ length: 4 }, () => new Float64Array(nNodes));
  const [firstLeaves, leafCounts] = [new Uint32Array(nNodes), new Uint32Array(nNodes).fill(1)];
  const levels = tree.heights.slice();
  const order = new Uint32Array(nLeaves);
  heights.set(tree.heights, nLeaves);
  sizes.fill(1).set(tree.leafSizes ?? []);

  for (let merge = 0; merge < nLeaves - 1; merge++) {
    const [left, right] = [children[2 * merge], children[2 * merge + 1]];
    sizes[nLeaves + merge] = sizes[left] + sizes[right];
    leafCounts[nLeaves + merge] = leafCounts[left] + leafCounts[right];
    if (merge > 0) levels[merge] = Math.max(levels[merge], levels[merge - 1]);
  }
  for (let merge = nLeaves - 2; merge >= 0; merge--) {
    const [node, left, right] = [nLeaves + merge, children[2 * merge], children[2 * merge + 1]];
    starts[left] = starts[node];
    starts[right] = starts[node] + sizes[left];
    firstLeaves[left] = firstLeaves[node];
    firstLeaves[right] = firstLeaves[node] + leafCounts[left];
  }
  for (let leaf = 0; leaf < nLeaves; leaf++) {
    order[firstLeaves[leaf]] = leaf;
    stems[leaf] = starts[leaf] + sizes[leaf] / 2;
  }
  for (let merge = 0; merge < nLeaves - 1; merge++) {
    stems[nLeaves + merge] = (stems[children[2 * merge]] + stems[children[2 * merge + 1]]) / 2;
  }
  const root = nNodes - 1;
  return { nLeaves, root, children, heights, levels, sizes, starts, stems, order, firstLeaves, leafCounts };
}

export function childrenOf({ children, nLeaves }: TreeLayout, node: number): [number, number] {
  return [children[2 * (node - nLeaves)], children[2 * (node - nLeaves) + 1]];
}

export function leavesOf({ order, firstLeaves, leafCounts }: TreeLayout, node: number): Uint32Array {
  return order.subarray(firstLeaves[node], firstLeaves[node] + leafCounts[node]);
}

/** A value for every node, from the leaves' values upwards. */
export function foldUp(
  { children, nLeaves }: TreeLayout,
  leafValues: Uint8Array,
  combine: (left: number, right: number) => number,
): Uint8Array {
  const values = new Uint8Array(2 * nLeaves - 1);
  values.set(leafValues);
  for (let merge = 0; merge < nLeaves - 1; merge++) {
    values[nLeaves + merge] = combine(values[children[2 * merge]], values[children[2 * merge + 1]]);
  }
  return values;
}

export interface Branch {
  node: number;
  /** The node that its stem rises to. The root's is itself. */
  parent: number;
  /** Too narrow to draw apart, so it stands for everything beneath it. */
  isFolded: boolean;
}

/** The branches that reach into a window of rows, down to those narrower than `narrowest` rows. */
export function branchesIn(layout: TreeLayout, from: number, to: number, narrowest: number): Branch[] {
  const { starts, sizes, nLeaves, root } = layout;
  const branches: Branch[] = [];
  const waiting = [[root, root]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, parent] = next;
    const isOutside = starts[node] >= to || starts[node] + sizes[node] <= from;
    const isFolded = node >= nLeaves && (isOutside || sizes[node] < narrowest);
    branches.push({ node, parent, isFolded });
    if (node >= nLeaves && !isFolded)
      for (const child of childrenOf(layout, node)) waiting.push([child, node]);
  }
  return branches;
}

/** The highest merge that joins neighbouring leaves within a window of rows. */
export function tallestIn(
  { children, heights, starts, nLeaves }: TreeLayout,
  from: number,
  to: number,
): number {
  let tallest = 0;
  for (let merge = 0; merge < nLeaves - 1; merge++) {
    const seam = starts[children[2 * merge + 1]];
    if (seam > from && seam < to) tallest = Math.max(tallest, heights[nLeaves + merge]);
  }
  return tallest;
}

import { NO_CLUSTER } from "../bridge/decode";
import { childrenOf, type TreeLayout } from "./tree";

/** A tree after only its first merges. Arrays are by node. */
export interface Forest {
  /** The colour of the cluster that holds the node. A lone leaf, or a later merge, has NO_CLUSTER. */
  labels: Uint8Array;
  isFormed: Uint8Array;
  /** The merge that comes next, if any does. */
  changing: number | null;
}

const REUSED_COLORS = 10;

/** At each merge the side with more rows passes its colour on, so a cluster keeps one as it grows. */
export function forestAfter(layout: TreeLayout, nMerges: number): Forest {
  const { nLeaves, root, sizes } = layout;
  const next = nLeaves + nMerges;
  const [lineage, labels] = [new Uint8Array(root + 1), new Uint8Array(root + 1).fill(NO_CLUSTER)];
  for (let node = root; node >= nLeaves; node--) {
    const [left, right] = childrenOf(layout, node);
    const [heavy, light] = sizes[left] >= sizes[right] ? [left, right] : [right, left];
    lineage[heavy] = lineage[node];
    lineage[light] = (root - node + 1) % REUSED_COLORS;
    if (lineage[light] === lineage[node]) lineage[light] = REUSED_COLORS;
    for (const child of [left, right]) {
      const isCluster = node >= next && child < next && (child >= nLeaves || node === next);
      labels[child] = isCluster ? lineage[child] : labels[node];
    }
    if (node === root && next > root) labels[root] = labels[left] = labels[right] = 0;
  }
  return {
    labels,
    isFormed: labels.map((_, node) => (node < next ? 1 : 0)),
    changing: next > root ? null : next,
  };
}

import { NO_CLUSTER } from "../bridge/decode";
import type { Point } from "./polygon";

/** Each point's nearest centre, by its position in the list. */
export function nearestLabels(x: ArrayLike<number>, y: ArrayLike<number>, centers: Point[]): Uint8Array {
  const labels = new Uint8Array(x.length);
  for (let row = 0; row < x.length; row++) {
    let least = Number.POSITIVE_INFINITY;
    for (let center = 0; center < centers.length; center++) {
      const square = (x[row] - centers[center][0]) ** 2 + (y[row] - centers[center][1]) ** 2;
      if (square < least) [least, labels[row]] = [square, center];
    }
  }
  return labels;
}

export function gather(values: Uint8Array, indices: ArrayLike<number>): Uint8Array {
  const gathered = new Uint8Array(indices.length);
  for (let i = 0; i < indices.length; i++) gathered[i] = values[indices[i]];
  return gathered;
}

/** The size of each cluster, counting each item once or by its weight. */
export function countLabels(
  labels: Uint8Array,
  nClusters: number,
  weights: Uint32Array | null = null,
): number[] {
  const sizes = new Float64Array(NO_CLUSTER + 1);
  for (let i = 0; i < labels.length; i++) sizes[labels[i]] += weights ? weights[i] : 1;
  return Array.from(sizes.subarray(0, nClusters));
}

/** Each group's majority label, by Boyer and Moore's vote. Without a majority it is one of its labels. */
export function majorityLabels(labels: Uint8Array, groups: ArrayLike<number>, nGroups: number): Uint8Array {
  const leaders = new Uint8Array(nGroups).fill(NO_CLUSTER);
  const leads = new Int32Array(nGroups);
  for (let row = 0; row < labels.length; row++) {
    const group = groups[row];
    if (leads[group] === 0) leaders[group] = labels[row];
    leads[group] += leaders[group] === labels[row] ? 1 : -1;
  }
  return leaders;
}

/** How many of each group's rows are selected. */
export function countSelectedBy(
  selected: Uint8Array,
  groups: ArrayLike<number>,
  nGroups: number,
): Int32Array {
  const counts = new Int32Array(nGroups);
  for (let row = 0; row < selected.length; row++) counts[groups[row]] += selected[row];
  return counts;
}

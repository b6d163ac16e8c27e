import { NO_CLUSTER } from "../bridge/snapshots";

/** One cluster's bars. `top` and `bottom` are shares of the plot's height. */
export interface BarGroup {
  cluster: number;
  start: number;
  stop: number;
  top: number;
  bottom: number;
}

export interface Bars {
  /** Rows by cluster, and from the highest silhouette down. Noise is left out. */
  order: Uint32Array;
  groups: BarGroup[];
}

const INT16_VALUES = 1 << 16;

export function sortBars(values: Int16Array, labels: Uint8Array, nClusters: number): Bars {
  const rows = new Uint32Array(values.length);
  for (let row = 0; row < rows.length; row++) rows[row] = row;
  const ranks = new Uint16Array(values.length);
  for (let row = 0; row < rows.length; row++) ranks[row] = INT16_VALUES / 2 - 1 - values[row];
  const byValue = countingSort(rows, ranks, INT16_VALUES).sorted;
  const { sorted, stops } = countingSort(byValue, labels, NO_CLUSTER + 1);

  const nBars = stops[nClusters - 1];
  const gap = Math.min(0.025, 0.2 / nClusters);
  const barHeight = (1 - gap * (nClusters + 1)) / nBars;
  const groups = Array.from({ length: nClusters }, (_, cluster) => {
    const [start, stop] = [stops[cluster - 1] ?? 0, stops[cluster]];
    const gaps = gap * (cluster + 1);
    return { cluster, start, stop, top: gaps + start * barHeight, bottom: gaps + stop * barHeight };
  });
  return { order: sorted.subarray(0, nBars), groups };
}

/** A stable sort in linear time: a comparison sort takes a second on a million rows. */
function countingSort(rows: Uint32Array, keys: Uint8Array | Uint16Array, nKeys: number) {
  const next = new Uint32Array(nKeys + 1);
  for (let row = 0; row < keys.length; row++) next[keys[row] + 1]++;
  for (let key = 0; key < nKeys; key++) next[key + 1] += next[key];
  const sorted = new Uint32Array(rows.length);
  for (let i = 0; i < rows.length; i++) sorted[next[keys[rows[i]]]++] = rows[i];
  return { sorted, stops: next };
}

/** The stretches of `order` whose bars lie, in part, between two heights. */
export function barsBetween({ groups }: Bars, top: number, bottom: number) {
  return groups.flatMap(({ cluster, start, stop, ...group }) => {
    const rank = (height: number) =>
      start + ((height - group.top) / (group.bottom - group.top)) * (stop - start);
    const [from, to] = [Math.max(start, Math.floor(rank(top))), Math.min(stop, Math.ceil(rank(bottom)))];
    return from < to ? [{ cluster, from, to }] : [];
  });
}

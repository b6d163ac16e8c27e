import { NO_CLUSTER } from "../bridge/decode";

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
  const fromTop = new Uint16Array(values.length);
  for (let row = 0; row < rows.length; row++) fromTop[row] = INT16_VALUES / 2 - 1 - values[row];
  const byValue = countingSort(rows, fromTop, INT16_VALUES).sorted;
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

/** Rows that are drawn as one bar. `top` and `thickness` are in pixels. */
export interface Slice {
  cluster: number;
  /** The row whose silhouette the bar shows. */
  row: number;
  nRows: number;
  top: number;
  thickness: number;
}

export interface SlicedBars {
  slices: Slice[];
  /** Rows without a bar have the number after the last slice's. */
  sliceOfRow: Uint16Array;
}

const SLICES_PER_PIXEL = 2;

/** Gather bars that would be too thin to see. */
export function sliceBars({ order, groups }: Bars, nRows: number, height: number): SlicedBars {
  const counts = groups.map(({ start, stop, top, bottom }) =>
    Math.min(stop - start, Math.ceil((bottom - top) * height * SLICES_PER_PIXEL)),
  );
  const sliceOfRow = new Uint16Array(nRows).fill(counts.reduce((sum, count) => sum + count, 0));
  const slices: Slice[] = [];
  for (const { cluster, start, stop, top, bottom } of groups) {
    const count = counts[cluster];
    const thickness = ((bottom - top) * height) / count;
    const rankOf = (slice: number) => start + Math.floor((slice * (stop - start)) / count);
    for (let slice = 0; slice < count; slice++) {
      const [from, to] = [rankOf(slice), rankOf(slice + 1)];
      for (let rank = from; rank < to; rank++) sliceOfRow[order[rank]] = slices.length;
      // The last slice shows the cluster's worst row, which a reader looks for.
      const row = order[to === stop ? stop - 1 : from];
      slices.push({ cluster, row, nRows: to - from, top: top * height + slice * thickness, thickness });
    }
  }
  return { slices, sliceOfRow };
}

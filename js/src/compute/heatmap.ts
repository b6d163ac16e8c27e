// A band is one line of the heatmap: a cluster, a row, or a run of rows that are neighbours in the tree.

export const [LINE, RAMP_WIDTH, SWATCH_WIDTH] = [15, 140, 12];
const [GAP, TREE_WIDTH, CLUSTER_WIDTH, SELECTED_WIDTH] = [4, 70, 16, 14];
const [NARROWEST_CELL, WIDEST_CELL] = [10, 110];
const [SHORTEST_NAMED, TALLEST_BAND, USUAL_HEIGHT, DENSE_HEIGHT] = [11, 28, 330, 480];
const MOST_NAMED_ROWS = 120;
/** The length of "Cluster" and "Selected". */
const OWN_HEADINGS = 44;

export interface Span {
  left: number;
  width: number;
}

export interface HeatmapParts {
  nBands: number;
  isByRow: boolean;
  /** The widths of texts, in pixels. */
  nameWidths: number[];
  columnWidths: number[];
  stripLabelWidth: number | null;
  keyLabelWidth: number;
  /** For each legend: its title's width, then each entry's. */
  legends: number[][];
}

const widest = (widths: number[]) => Math.ceil(Math.max(0, ...widths));

/** Where everything goes across a given width, and how much room it needs. */
export function layOutHeatmap(parts: HeatmapParts, width: number) {
  const { nBands, isByRow, columnWidths, stripLabelWidth } = parts;
  const isNamed = parts.nameWidths.length > 0 && (!isByRow || nBands <= MOST_NAMED_ROWS);
  const namesWidth = isNamed ? widest(parts.nameWidths) + GAP : 0;
  const stripWidth = stripLabelWidth === null ? 0 : isByRow ? CLUSTER_WIDTH : 4 * CLUSTER_WIDTH;
  let right = 0;
  const next = (size: number): Span => {
    const left = right;
    right += size && size + GAP;
    return { left, width: size };
  };
  const leading = next(isByRow ? TREE_WIDTH : namesWidth);
  const [clusters, strip] = [next(CLUSTER_WIDTH), next(stripWidth)];
  const sides = right + 2 * GAP + SELECTED_WIDTH + (isByRow ? namesWidth : 0);
  const cell = Math.max(NARROWEST_CELL, Math.min(WIDEST_CELL, (width - sides) / columnWidths.length));
  const cells = next(Math.floor(cell * columnWidths.length));
  const names = isByRow ? next(namesWidth) : leading;
  const selected = next(SELECTED_WIDTH);

  const isUpright = widest(columnWidths) + GAP > cell;
  const isStripUpright = isByRow || (stripLabelWidth ?? 0) > stripWidth;
  const uprights = [...(isUpright ? columnWidths : []), (isStripUpright && stripLabelWidth) || 0];
  const top = widest([...uprights, OWN_HEADINGS]) + 2 * GAP;
  const legends = flow(parts.legends, width);
  const keyHeight = 2 * LINE + 2 * GAP + LINE * (1 + (legends.at(-1)?.at(-1)?.[1] ?? -1));
  const pitch = Math.max(SHORTEST_NAMED, Math.min(TALLEST_BAND, Math.floor(USUAL_HEIGHT / nBands)));
  const wantedHeight =
    top + (isNamed ? nBands * pitch : Math.min(DENSE_HEIGHT, nBands * TALLEST_BAND)) + keyHeight;
  const leastWidth = Math.max(
    sides + NARROWEST_CELL * columnWidths.length,
    RAMP_WIDTH + 2 * GAP + parts.keyLabelWidth,
  );
  return {
    ...{ tree: leading, clusters, strip, cells, names, selected },
    ...{ isNamed, isUpright, isStripUpright, top, legends, keyHeight, wantedHeight, leastWidth },
  };
}

/** The left edge and the line of each item. Each list starts a line of its own, and wraps. */
function flow(lists: number[][], width: number): [left: number, line: number][][] {
  let line = -1;
  return lists.map((widths) => {
    let left = Number.POSITIVE_INFINITY;
    return widths.map((own) => {
      if (left + SWATCH_WIDTH + own > width) [left, line] = [0, line + 1];
      const place: [number, number] = [left, line];
      left += SWATCH_WIDTH + own + 2 * GAP;
      return place;
    });
  });
}

/** The band at a share of the height, or the nearest one. */
export function bandAt(edges: ArrayLike<number>, share: number): number {
  let band = 0;
  while (band < edges.length - 2 && edges[band + 1] <= share) band++;
  return band;
}

/** For each band, the share of its drawn rows that are selected. */
export function selectedShares(mask: Uint8Array, bandOf: (row: number) => number, nBands: number): number[] {
  const [selected, all] = [new Uint32Array(nBands), new Uint32Array(nBands)];
  for (let row = 0; row < mask.length; row++) {
    const band = bandOf(row);
    all[band]++;
    selected[band] += mask[row];
  }
  return Array.from(selected, (count, band) => count / (all[band] || 1));
}

/** Each unbroken run of equal values: its first place, and the place after its last. */
export function runsOf(values: ArrayLike<number>): [first: number, end: number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < values.length; at++) {
    if (at > 0 && values[at] === values[at - 1]) runs[runs.length - 1][1]++;
    else runs.push([at, at + 1]);
  }
  return runs;
}

import { group } from "d3-array";
import { NO_CLUSTER } from "../bridge/decode";
import { leafMarks } from "../compute/marks";
import type { Point } from "../compute/polygon";
import type { Branch, TreeLayout } from "../compute/tree";
import { type ColorTable, FADED } from "./palette";
import { type Pen, polyline } from "./pen";

export interface TreeGeometry {
  layout: TreeLayout;
  branches: Branch[];
  /** Pixels for a count of rows from the left, and for a height. */
  x: (rows: number) => number;
  y: (height: number) => number;
}

export interface TreeStyle {
  /** By node: the cluster that all its leaves share, or NO_CLUSTER. */
  labels: Uint8Array;
  colors: ColorTable;
  /** By node: the share of its rows that should stand out. */
  selected: ArrayLike<number> | null;
}

export const STRIP_HEIGHT = 7;

/** A branch's line: up from its own merge to its parent's height, then across to the parent's stem. */
function elbowOf({ layout: { stems, heights }, x, y }: TreeGeometry, { node, parent }: Branch): Point[] {
  return [
    [x(stems[node]), y(heights[node])],
    [x(stems[node]), y(heights[parent])],
    [x(stems[parent]), y(heights[parent])],
  ];
}

/** Branches, with a wedge for each one that is too narrow to draw apart. */
export function paintBranches(
  pen: Pen,
  geometry: TreeGeometry,
  { labels, colors, selected }: TreeStyle,
): void {
  const { layout, x, y } = geometry;
  const batches = new Map<number, { lines: Point[][]; wedges: number[] }>();
  const batchOf = (node: number) => {
    const key = labels[node] + (selected && selected[node] <= 0.5 ? NO_CLUSTER + 1 : 0);
    const batch = batches.get(key) ?? { lines: [], wedges: [] };
    batches.set(key, batch);
    return batch;
  };
  for (const branch of geometry.branches) {
    // The bar across belongs to the merge above, so one that joins two clusters is neutral.
    const [foot, corner, joint] = elbowOf(geometry, branch);
    batchOf(branch.node).lines.push([foot, corner]);
    batchOf(branch.parent).lines.push([corner, joint]);
    if (branch.isFolded) batchOf(branch.node).wedges.push(branch.node);
  }
  pen.lineWidth = 1.2;
  for (const [key, { lines, wedges }] of batches) {
    const opacity = key > NO_CLUSTER ? 2 * FADED : 1;
    pen.fillStyle = pen.strokeStyle = colors[key % (NO_CLUSTER + 1)];
    pen.globalAlpha = opacity;
    pen.beginPath();
    for (const line of lines) polyline(pen, line);
    pen.stroke();
    pen.globalAlpha = 0.7 * opacity;
    pen.beginPath();
    for (const node of wedges) {
      pen.moveTo(x(layout.stems[node]), y(layout.heights[node]));
      pen.lineTo(x(layout.starts[node]), y(0));
      pen.lineTo(x(layout.starts[node] + layout.sizes[node]), y(0));
    }
    pen.fill();
  }
}

/** A band under the leaves with each one's cluster, which shows even where branches are folded. */
export function paintLeafStrip(
  pen: Pen,
  { layout, x, y }: TreeGeometry,
  style: TreeStyle,
  width: number,
): void {
  const { order, starts, sizes } = layout;
  const { labels, colors, selected } = style;
  const runs = [];
  for (let first = 0, next = 1; first < order.length; first = next++) {
    while (next < order.length && labels[order[next]] === labels[order[first]]) next++;
    const [left, right] = [x(starts[order[first]]), x(starts[order[next - 1]] + sizes[order[next - 1]])];
    if (right >= 0 && left <= width) runs.push({ leaf: order[first], start: left, length: right - left });
  }
  const fill = (marks: ReturnType<typeof leafMarks>, opacity: number) => {
    pen.globalAlpha = opacity;
    for (const [label, batch] of group(marks, ({ leaf }) => labels[leaf])) {
      pen.fillStyle = colors[label];
      pen.beginPath();
      for (const { start, length } of batch) pen.rect(start, y(0) + 2, length, STRIP_HEIGHT - 2);
      pen.fill();
    }
  };
  fill(runs, selected ? FADED : 1);
  if (selected) fill(leafMarks(layout, selected, x, width), 1);
}

/** The node whose line, or wedge, is nearest to a pixel, if any is within reach. */
export function branchAt(geometry: TreeGeometry, [left, top]: Point, reach: number): number | null {
  const gap = (value: number, a: number, b: number) =>
    Math.max(0, Math.min(a, b) - value, value - Math.max(a, b));
  let [best, bestDistance]: [number | null, number] = [null, reach];
  for (const branch of geometry.branches) {
    const [foot, corner, joint] = elbowOf(geometry, branch);
    const bottom = branch.isFolded ? geometry.y(0) : foot[1];
    const toStem = Math.hypot(left - foot[0], gap(top, bottom, corner[1]));
    const toBar = Math.hypot(gap(left, corner[0], joint[0]), top - corner[1]);
    if (toStem < bestDistance) [best, bestDistance] = [branch.node, toStem];
    if (toBar < bestDistance) [best, bestDistance] = [branch.parent, toBar];
  }
  return best;
}

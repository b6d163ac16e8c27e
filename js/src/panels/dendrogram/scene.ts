import { computed, signal } from "@preact/signals";
import { scaleLinear } from "d3-scale";
import { NO_CLUSTER } from "../../bridge/decode";
import { bulkHeight } from "../../compute/far";
import { gather, majorityLabels } from "../../compute/labels";
import { selectedShares } from "../../compute/marks";
import type { Point } from "../../compute/polygon";
import { branchesIn, foldUp, leavesOf, tallestIn } from "../../compute/tree";
import type { Size } from "../../compute/viewport";
import {
  branchAt,
  paintBranches,
  paintLeafStrip,
  STRIP_HEIGHT,
  type TreeGeometry,
} from "../../draw/branches";
import { clusterColors, forestColors } from "../../draw/palette";
import type { Paint } from "../../draw/pen";
import type { Explorer } from "../../state/explorer";

const WHOLE = { from: 0, to: 1 };
const NARROWEST_PIXELS = 7;
const FEWEST_LEAVES = 6;
const REACH = 6;
const HEADROOM = 1.1;

/** What the dendrogram shows, derived from the explorer's state and the user's zoom. */
export class TreeScene {
  readonly size = signal<Size>({ width: 0, height: 0 });
  /** The branch under the pointer, or that the keys have walked to. */
  readonly pointedNode = signal<number | null>(null);
  readonly #zoomed = signal({ tree: "", window: WHOLE });

  /** The stretch in view, as shares of the tree's width. */
  readonly window = computed(() => {
    const { tree, window } = this.#zoomed.value;
    return tree === this.explorer.tree.value?.tree ? window : WHOLE;
  });

  readonly isZoomed = computed(() => this.window.value.to - this.window.value.from < 1);

  /** Merges above this only add far rows, and run off the top of the plot. */
  readonly ceiling = computed(() => {
    const { cut, scatter } = this.explorer;
    const fitsBulk = scatter.mayFitBulk.value && !scatter.showsFarRows.value;
    return fitsBulk && cut.layout.value ? bulkHeight(cut.layout.value) : Number.POSITIVE_INFINITY;
  });

  readonly geometry = computed(() => {
    const [layout, { width, height }] = [this.explorer.cut.layout.value, this.size.value];
    if (!layout || !width) return null;
    const nRows = layout.sizes[layout.root];
    const [from, to] = [this.window.value.from * nRows, this.window.value.to * nRows];
    return {
      layout,
      branches: branchesIn(layout, from, to, (NARROWEST_PIXELS * (to - from)) / width),
      x: scaleLinear([from, to], [0, width]),
      y: scaleLinear(
        [0, HEADROOM * Math.min(this.ceiling.value, tallestIn(layout, from, to)) || 1],
        [height - STRIP_HEIGHT, 0],
      ),
    } satisfies TreeGeometry;
  });

  /** A branch has a colour where all its leaves agree, so under k-means it shows where the tree concurs. */
  readonly #nodeLabels = computed(() => {
    const { cut, finalLabels, tree } = this.explorer;
    const layout = cut.layout.value;
    if (!layout) return null;
    const ofRows = (labels: Uint8Array | null, leafOfRow = tree.value?.leafOfRow) =>
      labels && leafOfRow ? majorityLabels(labels, leafOfRow, layout.nLeaves) : labels;
    const leafLabels = cut.preview.value?.leafLabels ?? ofRows(finalLabels.value);
    const labels = leafLabels ?? new Uint8Array(layout.nLeaves).fill(NO_CLUSTER);
    return foldUp(layout, labels, (left, right) => (left === right ? left : NO_CLUSTER));
  });

  readonly #selectedShares = computed(() => {
    const { cut, selection, tree } = this.explorer;
    const [layout, mask] = [cut.layout.value, selection.mask.value];
    return layout && mask && selectedShares(layout, mask, tree.value?.leafOfRow);
  });

  /** While the merges play, their forest takes the place of the clusters and the selection. */
  #styleOf(labels: Uint8Array) {
    const { cut, slots, page } = this.explorer;
    const [forest, isDark] = [this.explorer.forest.value, page.isDark.value];
    if (forest?.labels.length === labels.length)
      return { labels: forest.labels, colors: forestColors(isDark), selected: forest.isFormed };
    return {
      labels,
      colors: clusterColors(cut.preview.value?.colors ?? slots.value, isDark),
      selected: this.#selectedShares.value,
    };
  }

  readonly layers: Paint[] = [
    (pen, { width }) => {
      const [geometry, labels] = [this.geometry.value, this.#nodeLabels.value];
      if (!geometry || !labels) return;
      const style = this.#styleOf(labels);
      paintBranches(pen, geometry, style);
      paintLeafStrip(pen, geometry, style, width);
    },
  ];

  constructor(readonly explorer: Explorer) {}

  /** The same stretch of the tree at another size. */
  resized(size: Size): TreeScene {
    const scene = new TreeScene(this.explorer);
    scene.size.value = size;
    scene.#zoomed.value = this.#zoomed.peek();
    return scene;
  }

  /** Magnify around a pixel. Heights then rescale to the tallest merge in view. */
  zoomBy(factor: number, left = this.size.peek().width / 2): void {
    const { from, to } = this.window.peek();
    const narrowest = FEWEST_LEAVES / (this.explorer.cut.layout.peek()?.nLeaves ?? 1);
    const span = Math.min(1, Math.max(narrowest, (to - from) / factor));
    this.#show(from + (to - from - span) * (left / this.size.peek().width), span);
  }

  pointedPixel(): number | undefined {
    const [node, geometry] = [this.pointedNode.peek(), this.geometry.peek()];
    return node === null ? undefined : geometry?.x(geometry.layout.stems[node]);
  }

  pan(right: number): void {
    const { from, to } = this.window.peek();
    this.#show(from - ((to - from) * right) / this.size.peek().width, to - from);
  }

  reset(): void {
    this.#show(0, 1);
  }

  nodeAt(pixel: Point): number | null {
    const geometry = this.geometry.peek();
    return geometry && branchAt(geometry, pixel, REACH);
  }

  click(node: number | null, adds: boolean): void {
    this.explorer.selection.click(() => this.selectBranch(node, adds));
  }

  doubleClick(): void {
    this.explorer.selection.takeBackClicks();
    this.reset();
  }

  /** No branch at all clears the selection. */
  selectBranch(node: number | null, adds: boolean): void {
    const { cut, tree, selection } = this.explorer;
    if (node === null && !adds) selection.clear();
    const [layout, leafOfRow] = [cut.layout.peek(), tree.peek()?.leafOfRow];
    if (!layout || node === null) return;
    const leaves = new Uint8Array(layout.nLeaves);
    for (const leaf of leavesOf(layout, node)) leaves[leaf] = 1;
    const rows = leafOfRow ? gather(leaves, leafOfRow) : leaves;
    selection.select(rows, { kind: "branch", of: tree.peek()?.tree ?? "", at: node }, adds);
  }

  #show(from: number, span: number): void {
    const start = Math.max(0, Math.min(1 - span, from));
    this.#zoomed.value = {
      tree: this.explorer.tree.peek()?.tree ?? "",
      window: { from: start, to: start + span },
    };
  }
}

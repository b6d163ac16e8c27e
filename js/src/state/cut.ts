import { computed, signal } from "@preact/signals";
import { maxIndex, sum } from "d3-array";
import { NO_CLUSTER } from "../bridge/decode";
import { cutPaths } from "../compute/cut";
import { countLabels, gather } from "../compute/labels";
import { layOutTree } from "../compute/tree";
import type { Results } from "./results";

const NEARLY_ALL = 0.9;

/** The dendrogram's cut. It recolours everything by itself, until Python's clustering catches up. */
export class Cut {
  /** The number of clusters that the user has dragged to, while Python has yet to match it. */
  readonly pending = signal<number | null>(null);
  readonly isHeld = signal(false);

  /** Whether the user has edited the clusters, which are then no cut of the tree. */
  readonly isEdited = computed(() => Boolean(this.explorer.bridge.watch("_edits").value?.count));

  readonly layout = computed(() => {
    const tree = this.explorer.tree.value;
    return tree && layOutTree(tree);
  });

  readonly maxCount = computed(() =>
    Math.min(this.explorer.options.value.maxClusters, this.layout.value?.nLeaves ?? 1),
  );

  readonly count = computed(() =>
    Math.max(1, Math.min(this.pending.value ?? this.explorer.count.value, this.maxCount.value)),
  );

  /** Whether Python's clustering is the very cut that is pending. */
  readonly isMatched = computed(() => {
    const trace = this.explorer.trace.value;
    return Boolean(trace?.isCut) && trace?.colors.length === this.pending.value;
  });

  readonly preview = computed(() => {
    const [count, layout, tree] = [this.pending.value, this.layout.value, this.explorer.tree.value];
    if (count === null || !layout || !tree) return null;
    const known = this.explorer.bridge.watch("_cut_colors").value;
    const colors = Array.from({ length: count }, (_, path) => known?.[path] ?? path);
    const leafLabels = cutPaths(layout, count);
    const labels = tree.leafOfRow ? gather(leafLabels, tree.leafOfRow) : leafLabels;
    return { labels, leafLabels, colors, sizes: countLabels(leafLabels, count, tree.leafSizes) };
  });

  /** For each cluster of the preview, the cluster of Python's that holds nearly all its rows, and how much of it. */
  readonly sources = computed(() => {
    const [preview, before] = [this.preview.value, this.explorer.finalLabels.value];
    if (!preview || !before || this.isHeld.value) return null;
    const shared = preview.sizes.map(() => new Uint32Array(NO_CLUSTER + 1));
    for (let row = 0; row < before.length; row++) shared[preview.labels[row]][before[row]]++;
    return shared.map((counts) => {
      const cluster = maxIndex(counts);
      const isWhole = counts[cluster] >= NEARLY_ALL * sum(shared, (each) => each[cluster]);
      return counts[cluster] >= NEARLY_ALL * sum(counts) ? { cluster, isWhole } : null;
    });
  });

  constructor(readonly explorer: Results) {
    // With no Python a cut stays on show, until a saved lesson answers with other clusters.
    const run = computed(() => explorer.trace.value?.run);
    explorer.page.onDispose(
      run.subscribe(() => explorer.bridge.offlineReason.peek() && !this.isHeld.peek() && this.drop()),
    );
    explorer.page.effect(() => {
      if (this.pending.value === null || this.isHeld.value) return;
      const isOverruled =
        !explorer.bridge.offlineReason.value &&
        (!explorer.method.value.isCut || explorer.count.value !== this.pending.value);
      if (isOverruled || this.isMatched.value) this.pending.value = null;
    });
  }

  hold(count: number): void {
    this.isHeld.value = true;
    this.explorer.playback.jumpTo(Number.POSITIVE_INFINITY);
    this.pending.value = Math.max(1, Math.min(this.maxCount.peek(), count));
  }

  /** Show Python's clustering again. */
  drop(): void {
    this.pending.value = null;
  }

  release(gesture?: string): void {
    const count = this.pending.peek();
    // The cut that the edits began from changes no setting, so they stay.
    if (
      this.isEdited.peek() &&
      this.explorer.method.peek().isCut &&
      count === this.explorer.settings.values.peek().n_clusters
    )
      this.pending.value = null;
    else if (count !== null)
      void this.explorer.settings.set(
        { method: this.explorer.options.peek().cutter, n_clusters: count },
        gesture,
      );
    this.isHeld.value = false;
  }
}

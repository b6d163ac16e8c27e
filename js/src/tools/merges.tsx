import { computed, effect, untracked } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { forestAfter } from "../compute/forest";
import { formatNumber, plural } from "../compute/format";
import { middleOf, type Point } from "../compute/polygon";
import { childrenOf, leavesOf } from "../compute/tree";
import { Playback } from "../controls/playback";
import { Transport } from "../controls/Transport";
import { forestColors, ink } from "../draw/palette";
import { circle, polyline } from "../draw/pen";
import { paintMarks } from "../draw/points";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

const RULES: Record<string, string> = {
  single: "Single linkage joins the two clusters whose closest rows are closest.",
  complete: "Complete linkage joins the two clusters whose farthest rows are closest.",
  average:
    "Average linkage joins the two clusters with the least mean distance over all their pairs of rows.",
  centroid: "Centroid linkage joins the two clusters whose means are closest.",
  ward: "Ward's linkage joins the two clusters that add the least cost: the distance between means, scaled by size.",
  own: "This method's own tree joins the two clusters that are closest, by the measure on its axis.",
  divisive:
    "Each split is by 2-means. Its height is √(2 × cost), where cost is that of the cluster that it splits.",
};
const MOST_LINES = 400;

/** The tree, merge by merge, with the distance that decides each. A divisive tree plays from the top. */
export function mergesTool(explorer: Explorer): Tool {
  const { scatter, cut, page } = explorer;
  const nLeaves = computed(() => cut.layout.value?.nLeaves ?? 1);
  const playback = new Playback(
    page,
    computed(() => ({ length: nLeaves.value, complete: true })),
  );
  const linkage = computed(() => (explorer.tree.value ? (explorer.tree.value.linkage ?? "own") : ""));
  const nMerges = computed(() =>
    linkage.value === "divisive" ? nLeaves.value - 1 - playback.step.value : playback.step.value,
  );
  const forest = computed(() => cut.layout.value && forestAfter(cut.layout.value, nMerges.value));

  /** The two clusters that join next, or that have just parted. */
  const sides = computed(() => {
    const [layout, node] = [cut.layout.value, forest.value?.changing];
    return layout && node != null
      ? childrenOf(layout, node).map((child) => [...leavesOf(layout, child)])
      : null;
  });

  const definingLines = (left: number[], right: number[]): Point[][] => {
    const known = explorer.bridge.watch("_merge_pairs").value;
    if (["single", "complete", "own"].includes(linkage.value)) {
      const pairs = known?.tree === explorer.tree.value?.tree ? known?.pairs : undefined;
      return pairs ? [[0, 1].map((end) => scatter.pixelOf(pairs[2 * nMerges.value + end]))] : [];
    }
    if (linkage.value !== "average")
      return [[left, right].map((rows) => middleOf(rows.map((row) => scatter.pixelOf(row))))];
    const every = Math.ceil(Math.sqrt((left.length * right.length) / MOST_LINES));
    const thinned = (rows: number[]) =>
      rows.filter((_, at) => at % every === 0).map((row) => scatter.pixelOf(row));
    return thinned(left).flatMap((from) => thinned(right).map((to) => [from, to]));
  };

  function Steps() {
    const [layout, node] = [cut.layout.value, forest.value?.changing];
    const sizes = sides.value?.map((rows) => rows.length);
    const count = plural(nLeaves.value - nMerges.value, "cluster");
    const change = linkage.value === "divisive" ? "The last split parted" : "Next to join:";
    const height = layout && node != null ? formatNumber(layout.heights[node]) : "";
    const caption = sizes
      ? `${count}. ${change} ${sizes[0]} and ${plural(sizes[1], "row")}, at height ${height}`
      : count;
    return <Transport playback={playback} caption={caption} />;
  }

  return {
    hidesRun: computed(() => true),
    replaces: { silhouette: null, sweep: null, steps: Steps },

    layers: () => ({
      cells() {},
      points(pen) {
        if (!forest.value) return;
        const style = { labels: forest.value.labels, colors: forestColors(page.isDark.value) };
        paintMarks(pen, scatter.viewport.value, scatter.points.value, style, undefined, 0.9);
      },
      trails(pen) {
        if (!sides.value) return;
        const lines = definingLines(sides.value[0], sides.value[1]);
        pen.strokeStyle = ink(page.isDark.value);
        pen.lineWidth = lines.length > 1 ? 0.8 : 2;
        pen.globalAlpha = Math.max(0.12, lines.length ** -0.3);
        for (const line of lines) {
          pen.beginPath();
          polyline(pen, line);
          if (lines.length === 1) for (const [x, y] of line) circle(pen, x, y, 6);
          pen.stroke();
        }
      },
    }),

    Controls() {
      useEffect(() => {
        const stops = [
          effect(() => {
            explorer.forest.value = forest.value;
          }),
          // A new tree, or a new number of clusters, starts where that many remain.
          effect(() => {
            const count = cut.count.value;
            const step = linkage.value === "divisive" ? count - 1 : nLeaves.value - count;
            untracked(() => playback.jumpTo(step));
          }),
        ];
        return () => {
          for (const stop of stops) stop();
          playback.pause();
          explorer.forest.value = null;
        };
      }, []);
      const units = explorer.bridge.watch("_tool").value?.units;
      return <p>{`${RULES[linkage.value] ?? ""}${units ? ` Distances are in ${units}.` : ""}`}</p>;
    },
  };
}

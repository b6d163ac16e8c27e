import { formatCount, formatPercent } from "../../compute/format";
import type { ScatterScene } from "../../state/scatter";

/** For the header: what is unfinished or sampled. */
export function noteOf({ explorer, maps, view }: ScatterScene): string {
  if (!view.value) return "";
  const { x, nRows, map } = view.value;
  const notes = explorer.selection.isSampled
    ? [`a sample of ${formatCount(x.length)} of ${formatCount(nRows)} rows`]
    : [];
  if (!maps.isSettled.value) {
    const status = explorer.bridge.watch("_status").value;
    const hasEnded = status?.stopped || status?.error || explorer.bridge.offlineReason.value;
    const [going, ended] =
      map === maps.chosen.value
        ? ["settling…", "stopped unsettled"]
        : ["until the map is made…", "the map was stopped"];
    notes.unshift(hasEnded ? ended : going);
  }
  return notes.join(" · ");
}

/** At the plot's edges: how far to trust the map, and what pale points mean. */
export function Reading({ scene, showsRun }: { scene: ScatterScene; showsRun: boolean }) {
  const { maps, explorer } = scene;
  const [{ width, height }, nNeighbors] = [scene.size.value, maps.faithfulness.value?.nNeighbors];
  const kept = nNeighbors && explorer.shows("toolbar") ? maps.keptBy(scene.view.value?.map ?? "") : null;
  return (
    <g class="cl-reading" text-anchor="end">
      {kept !== null && (
        <text y={-5} text-anchor="start">
          Keeps {formatPercent(kept)} of each row's {nNeighbors} nearest neighbours
        </text>
      )}
      {showsRun && scene.certainty.value && !explorer.selection.mask.value && (
        <text x={width - 4} y={height - 5}>
          Paler rows are less certain
        </text>
      )}
    </g>
  );
}

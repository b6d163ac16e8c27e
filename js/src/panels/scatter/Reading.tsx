import { formatCount, formatPercent, plural } from "../../compute/format";
import type { ScatterScene } from "../../state/scatter";

/** For the header: what is unfinished or sampled. */
export function noteOf({ explorer, maps, view, bulk, showsFarRows, nUnplaced }: ScatterScene): string {
  if (!view.value) return "";
  const [{ x, nRows, map }, trace, isHalted] = [view.value, explorer.trace.value, explorer.isHalted.value];
  const notes = [];
  if (isHalted && trace && explorer.cut.pending.value === null) {
    if (!trace.sizes) notes.push("unfinished clusters");
    else if (trace.run !== explorer.options.value.run) notes.push("clusters of earlier settings");
  }
  if (!maps.isSettled.value) {
    const [going, ended] =
      map === maps.chosen.value
        ? ["settling…", "stopped unsettled"]
        : ["until the map is made…", "the map was stopped"];
    notes.push(isHalted ? ended : going);
  }
  if (bulk.value && !showsFarRows.value)
    notes.push(`${plural(bulk.value.far.length, "far row")} out of view`);
  if (nUnplaced.value) notes.push(`${plural(nUnplaced.value, "row")} with no place here`);
  if (explorer.selection.isSampled)
    notes.push(`a sample of ${formatCount(x.length)} of ${formatCount(nRows)} rows`);
  return notes.join(" · ");
}

/** At the plot's edges: how far to trust the map, and what faint points mean. */
export function Reading({ scene, showsRun }: { scene: ScatterScene; showsRun: boolean }) {
  const { maps, explorer } = scene;
  const [{ width, height }, nNeighbors] = [scene.size.value, maps.faithfulness.value?.nNeighbors];
  const kept = nNeighbors && explorer.shows("maps") ? maps.keptBy(scene.view.value?.map ?? "") : null;
  return (
    <g class="cl-reading" text-anchor="end">
      {kept !== null && (
        <text y={-5} text-anchor="start">
          Keeps {formatPercent(kept)} of each row's {nNeighbors} nearest neighbours
        </text>
      )}
      {showsRun && scene.certainty.value && !explorer.selection.mask.value && (
        <text x={width - 4} y={height - 5}>
          Fainter rows are less certain
        </text>
      )}
    </g>
  );
}

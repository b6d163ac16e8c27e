import { formatPercent } from "../../compute/format";
import { Button } from "../../controls/Button";
import type { ScatterScene } from "../../state/scatter";

export function MapSwitch({ scene: { maps, explorer } }: { scene: ScatterScene }) {
  if (!explorer.shows("maps")) return null;
  const nNeighbors = maps.faithfulness.value?.nNeighbors;
  return (
    <span class="cl-group cl-maps">
      {explorer.options.value.maps.map(([name, label]) => {
        const kept = nNeighbors ? maps.keptBy(name) : null;
        const record =
          kept === null ? "" : ` It keeps ${formatPercent(kept)} of each row's ${nNeighbors} nearest.`;
        return (
          <Button
            key={name}
            label={label}
            hint={`Draw the same clusters on this map.${record}`}
            pressed={name === maps.chosen.value}
            blockedBy={maps.obstacleTo(name)}
            onClick={() => maps.choose(name)}
          />
        );
      })}
    </span>
  );
}

/** A quiet way out of a picture that hides most of the structure. */
export function MapOffer({ scene: { maps, explorer } }: { scene: ScatterScene }) {
  const better = maps.faithfulness.value?.better;
  if (!better || better === maps.chosen.value || maps.obstacleTo(better) || !explorer.shows("maps"))
    return null;
  return (
    // The press must not start a lasso.
    <span class="cl-map-offer" onPointerDown={(event) => event.stopPropagation()}>
      <Button label="Try the neighbour map" class="cl-quiet" onClick={() => maps.choose(better)} />
    </span>
  );
}

import { FEW_CLUSTERS, pushedApart, spacedOut } from "../../compute/crowding";
import { STRIP_MIDDLE } from "../../compute/strip";
import { CenterMark } from "../../draw/CenterMark";
import type { ScatterScene } from "../../state/scatter";
import { Names, namesOnMap } from "./Names";

const NUMBER_GAP = 24;
/** With more names on the map, many numbers would only be clutter. */
const MOST_NAMES_BESIDE_NUMBERS = 2;
/** Discs this far apart overlap, and leave each number clear. */
const DISC_GAP = 15;

/** Few centres get discs. Of many, the largest that have room get a number, and zooming in makes room. */
export function Centers({ scene }: { scene: ScatterScene }) {
  const [viewport, colors, trace] = [scene.viewport.value, scene.clusterColors.value, scene.trace.value];
  const areMany = (trace?.colors.length ?? 0) > FEW_CLUSTERS;
  if (areMany && scene.coloring.value) return null;
  const centers = scene.centers.value;
  const exact = centers.map(({ x, y }) => viewport.toPixels(x, scene.isStrip.value ? STRIP_MIDDLE : y));
  const places = areMany ? exact : pushedApart(exact, DISC_GAP);
  const sizes = centers.map(({ cluster }) => trace?.sizes?.[cluster] ?? 0);
  const labels = namesOnMap(
    scene,
    new Map(centers.map(({ cluster }, at) => [cluster, places[at]])),
    !areMany,
  );
  if (areMany && labels.length > MOST_NAMES_BESIDE_NUMBERS)
    return <Names labels={labels} opacity={scene.glide.arrival.value} />;
  const numbered = areMany ? spacedOut(places, sizes, NUMBER_GAP) : null;
  const size = areMany ? 0.9 : scene.view.value?.isLinear ? 1 : 0.8;
  // A map that is not linear may draw a cluster as an island smaller than its number.
  const lift = scene.view.value?.isLinear ? 0 : 9;
  const marks = centers.map(({ cluster, presence }, at) => (
    <CenterMark
      key={cluster}
      x={places[at][0]}
      y={places[at][1] - (numbered?.has(at) ? lift : 0)}
      color={colors[cluster]}
      number={cluster}
      form={numbered ? (numbered.has(at) ? "number" : "dot") : "disc"}
      scale={size * presence * scene.glide.arrival.value}
    />
  ));
  return (
    <>
      {marks}
      <Names labels={labels} opacity={scene.glide.arrival.value} />
    </>
  );
}

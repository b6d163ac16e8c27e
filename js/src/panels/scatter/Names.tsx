import { sum } from "d3-array";
import { type Label, medoid, placeLabels } from "../../compute/lettering";
import type { Point } from "../../compute/polygon";
import type { ScatterScene } from "../../state/scatter";

/** From this magnification, the clusters' names take the place of their groups'. */
const CLOSE = 2;
const DISC_RADIUS = 10;

/** A group's first cluster has the group's own colour. */
type Name = Label & { color: string };

/** The names that stand on the map, by the centres' places. With `hasDiscs`, they keep clear of those. */
export function namesOnMap(scene: ScatterScene, places: Map<number, Point>, hasDiscs: boolean): Name[] {
  const { names, groups, cut } = scene.explorer;
  if (scene.coloring.value || cut.preview.value) return [];
  const weightOf = (cluster: number) => scene.trace.value?.sizes?.[cluster] ?? 0;
  const labelsOf = (texts: (string | null)[], owner: (cluster: number) => number) =>
    texts.flatMap((text, at) => {
      const own = [...places].filter(([cluster, [x]]) => owner(cluster) === at && Number.isFinite(x));
      const weights = own.map(([cluster]) => weightOf(cluster));
      if (!text || !own.length) return [];
      return {
        text,
        color: scene.explorer.colorOf(own[0][0]),
        weight: sum(weights),
        at: medoid(
          own.map(([, place]) => place),
          weights,
        ),
      };
    });
  const ofClusters = labelsOf(names.value?.names ?? [], (cluster) => cluster);
  const ofGroups = labelsOf(groups.value?.names ?? [], (cluster) => groups.value?.ofClusters[cluster] ?? -1);
  const isFar = scene.zoom.value.level < CLOSE || !ofClusters.length;
  const marks = hasDiscs ? [...places.values()] : [];
  return placeLabels(
    isFar && ofGroups.length ? ofGroups : ofClusters,
    scene.size.value,
    marks,
    hasDiscs ? DISC_RADIUS : 0,
  );
}

export function Names({ labels, opacity }: { labels: Name[]; opacity: number }) {
  return (
    <g class="cl-map-names" opacity={opacity}>
      {labels.map(({ text, color, at: [x, y] }, index) => (
        <text key={index} x={x} y={y + 4} style={{ fill: `color-mix(in srgb, ${color} 30%, var(--cl-ink))` }}>
          {text}
        </text>
      ))}
    </g>
  );
}

import type { Point } from "./polygon";

/** Past this many clusters, their marks, trails and legend give way to the points. */
export const FEW_CLUSTERS = 12;

/** Which places get a label, such that no two are within a gap. Weightier ones come first. */
export function spacedOut(places: Point[], weights: number[], gap: number): Set<number> {
  const kept = new Set<number>();
  const isClear = (at: number) =>
    [...kept].every(
      (other) => Math.hypot(places[at][0] - places[other][0], places[at][1] - places[other][1]) >= gap,
    );
  for (const at of [...places.keys()].sort((a, b) => weights[b] - weights[a])) if (isClear(at)) kept.add(at);
  return kept;
}

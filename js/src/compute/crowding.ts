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

const [PUSHES, GOLDEN_ANGLE] = [8, 2.4];

/** The places, with any that are within a gap pushed that far apart. They still move smoothly. */
export function pushedApart(places: Point[], gap: number): Point[] {
  // Places that coincide need some direction to part in.
  const moved = places.map(
    ([x, y], at): Point => [x + Math.cos(at * GOLDEN_ANGLE) / 100, y + Math.sin(at * GOLDEN_ANGLE) / 100],
  );
  const pushed = new Set<Point>();
  for (let push = 0; push < PUSHES; push++)
    moved.forEach((one, at) => {
      for (const other of moved.slice(at + 1)) {
        const distance = Math.hypot(one[0] - other[0], one[1] - other[1]);
        if (!(distance < gap)) continue;
        for (const axis of [0, 1]) {
          const shift = (((one[axis] - other[axis]) / distance) * (gap - distance)) / 2;
          [one[axis], other[axis]] = [one[axis] + shift, other[axis] - shift];
        }
        pushed.add(one).add(other);
      }
    });
  return moved.map((place, at) => (pushed.has(place) ? place : places[at]));
}

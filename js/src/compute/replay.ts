import type { Trace, TraceStep } from "../bridge/contract";
import { NO_CLUSTER } from "../bridge/decode";

const REMEMBERED = 4;

/** The labels after any step. Steps that change none give the same array, so nothing is repainted. */
export class Replay {
  readonly #recent = new Map<number, Uint8Array>();

  constructor(
    readonly steps: TraceStep[],
    readonly nRows: number,
  ) {}

  labelsAt(step: number): Uint8Array {
    let last = Math.min(step, this.steps.length - 1);
    while (last >= 0 && !this.steps[last].change) last--;
    const labels = this.#recent.get(last) ?? this.#rebuild(last);
    this.#recent.delete(last);
    this.#recent.set(last, labels);
    if (this.#recent.size > REMEMBERED) this.#recent.delete(this.#recent.keys().next().value as number);
    return labels;
  }

  #rebuild(last: number): Uint8Array {
    const wholeLabels = (step: number) => {
      const change = this.steps[step].change;
      return this.#recent.get(step) ?? (change?.strides === null ? change.labels : undefined);
    };
    let base = last;
    while (base >= 0 && !wholeLabels(base)) base--;
    const labels = (base >= 0 && wholeLabels(base)?.slice()) || new Uint8Array(this.nRows).fill(NO_CLUSTER);
    for (const { change } of this.steps.slice(base + 1, last + 1)) {
      let row = 0;
      change?.strides?.forEach((stride, i) => {
        row += stride;
        labels[row] = change.labels[i];
      });
    }
    return labels;
  }
}

export interface Center {
  cluster: number;
  x: number;
  y: number;
  /** Rises from 0 to 1 as a newly picked centre appears. */
  presence: number;
}

export const ease = (t: number): number => t * t * (3 - 2 * t);

/** Where the centres are at a playhead position, gliding between steps. */
export function centersAt(trace: Pick<Trace, "centers" | "colors" | "steps">, position: number): Center[] {
  const nClusters = trace.colors.length;
  const clamped = Math.min(position, trace.steps.length - 1);
  const t = ease(clamped % 1);
  return trace.colors.flatMap((_, cluster) => {
    const from = 2 * (Math.floor(clamped) * nClusters + cluster);
    const to = 2 * (Math.ceil(clamped) * nClusters + cluster);
    if (Number.isNaN(trace.centers[to])) return [];
    const isNew = Number.isNaN(trace.centers[from]);
    const along = (axis: number) => {
      const end = trace.centers[to + axis];
      return isNew ? end : trace.centers[from + axis] * (1 - t) + end * t;
    };
    return [{ cluster, x: along(0), y: along(1), presence: isNew ? t : 1 }];
  });
}

/** A cluster's variance across, covariance and variance up. Blending these turns its ellipse smoothly. */
export function shapeAt(
  trace: Pick<Trace, "shapes" | "colors" | "steps">,
  cluster: number,
  position: number,
) {
  const [shapes, clamped] = [trace.shapes, Math.min(position, trace.steps.length - 1)];
  if (!shapes) return null;
  const [from, to] = [Math.floor, Math.ceil].map(
    (round) => 3 * (round(clamped) * trace.colors.length + cluster),
  );
  const t = ease(clamped % 1);
  return [0, 1, 2].map((part) => shapes[from + part] * (1 - t) + shapes[to + part] * t);
}

/** The ellipse that reaches two standard deviations. Its angle turns from the first axis to the second. */
export function ellipseOf(across: number, shared: number, up: number) {
  const [middle, spread] = [(across + up) / 2, Math.hypot((across - up) / 2, shared)];
  return {
    long: 2 * Math.sqrt(middle + spread),
    short: 2 * Math.sqrt(Math.max(0, middle - spread)),
    degrees: (Math.atan2(2 * shared, across - up) * 90) / Math.PI,
  };
}

/** A centre's path up to a step, since it was last picked or relocated. */
export function trailOf(trace: Pick<Trace, "centers" | "colors" | "steps">, cluster: number, step: number) {
  const trail: [number, number][] = [];
  for (let index = 0; index <= step; index++) {
    const at = 2 * (index * trace.colors.length + cluster);
    const [x, y] = [trace.centers[at], trace.centers[at + 1]];
    const previous = trail.at(-1);
    if (Number.isNaN(x) || (previous?.[0] === x && previous[1] === y)) continue;
    if (trace.steps[index].kind === "relocate") trail.length = 0;
    trail.push([x, y]);
  }
  return trail;
}

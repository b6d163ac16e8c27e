import type { Sweep } from "../bridge/contract";

export interface Measure {
  name: string;
  hint: string;
  values: (number | null)[];
  /** A score has no unit, and lies near the range from 0 to 1. */
  isScore: boolean;
}

/** Those that a finished sweep has no value for, such as the cost under some distances, are left out. */
export function measuresOf({ criterion, inertia, silhouette, gap, stability, complete }: Sweep): Measure[] {
  const [name, values] = criterion ?? ["Cost", inertia];
  const hint = criterion
    ? "The method's own measure, which charges for each further cluster. Lower is better."
    : "Summed squared distance to the centres. Look for an elbow.";
  const score = (name: string, values: Measure["values"], hint: string) => ({
    name,
    values,
    hint,
    isScore: true,
  });
  return [
    { name, values, hint, isScore: false },
    score("Silhouette", silhouette, "How much nearer rows are to their own cluster. Higher is better."),
    score("Gap", gap, "How far the cost is below that of noise. Look for where it stops rising."),
    score("Stability", stability, "Agreement between clusterings of resampled rows. Higher is better."),
  ].filter((measure) => !complete || measure.values.some((value) => value !== null));
}

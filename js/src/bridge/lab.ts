// The decoded shapes of the lab's traits. widget/clusterlab/_widgets/lab writes them.
import type { Axis, LossValues, Projection } from "./snapshots";

export interface LabValues extends LossValues {
  /** A preset's name, or "own". */
  distribution: string;
  n_clusters: number;
  random_state: number;
}

export interface LabSettings {
  values: LabValues;
  presets: string[];
  /** What to call the user's own distribution or table. */
  own: string | null;
  notes: string[];
}

/** The first path: its draws in order, and its best centres at each size. */
export interface Sample {
  kind: Projection["kind"];
  axes: [Axis, Axis];
  x: Float32Array;
  y: Float32Array;
  sizes: number[];
  centers: [number, number][][];
  optimum: [number, number][] | null;
}

/** A list for each path so far, with a value for each size. */
export type Series = (number | null)[][];

export interface Paths {
  sizes: number[];
  nPaths: number;
  /** What `distance` is measured to. */
  measure: "optimum" | "middle" | "paths";
  distance: Series;
  cost: Series;
  gap: Series;
  nCandidates: number;
  populationCost: number | null;
  verdict: string;
  method: string;
}

export interface LabSnapshots {
  _settings: LabSettings;
  _sample: Sample;
  _paths: Paths;
}

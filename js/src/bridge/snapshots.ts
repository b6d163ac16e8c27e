// The decoded shapes of the explorer's traits. widget/clusterlab/_widgets/explorer writes them.
// Per-row arrays cover the drawn rows, and `space` ties together the snapshots that share those rows.

/** The label of a row that has no cluster. */
export const NO_CLUSTER = 255;

export interface CommonSnapshots {
  _status: {
    stage: string | null;
    progress: number | null;
    compiling: boolean;
    stopped: boolean;
    error: string | null;
  };
  /** Only in a saved page: which of the table's values it holds. */
  _embedded: string;
}

export type Method = "kmeans" | "tree" | "labels";

export type ToolName = "centers" | "paint" | "seeding" | "silhouette" | "merges" | "pca";

export interface LossValues {
  /** A named loss, or "custom". */
  loss: string;
  cap: number | null;
}

export interface SettingValues extends LossValues {
  n_clusters: number | "auto";
  columns: string[];
  color_by: string | null;
  scale: string;
  missing: string;
  method: Method;
  /** Whether labels from another tool were given. */
  labels: boolean;
  linkage: string;
  axes: string[] | null;
  exact: boolean;
  init: string;
  init_power: number | "inf";
  init_trials: number | null;
  n_init: number;
  refine: boolean;
  algorithm: string;
  max_iter: number;
  tol: number;
  random_state: number;
  tool: ToolName | null;
}

export interface ColumnInfo {
  label: string;
  role: string;
  usable: boolean;
  reason: string;
}

export interface Settings {
  values: SettingValues;
  summary: string;
  maxClusters: number;
  linkages: string[];
  /** Set when the explorer was opened with no data. */
  example: string | null;
  examples: string[];
  canUndo: boolean;
  nColumns: number;
  /** Empty when there are too many to list. */
  columns: ColumnInfo[];
}

/** A coordinate `c` reads as `offset + factor * c`. */
export interface Axis {
  label: string;
  offset: number;
  factor: number;
}

export interface Projection {
  space: string;
  plane: string;
  kind: "strip" | "plane" | "projection";
  isPCA: boolean;
  x: Float32Array;
  y: Float32Array;
  axes: [Axis, Axis];
  /** Rows clustered, which is more than are drawn when the data is sampled. */
  nRows: number;
}

export interface RowValues {
  space: string;
  names: string[];
  columns: { label: string; cells: string[] }[];
}

export interface Coloring {
  space: string;
  label: string;
  codes: Uint8Array;
  levels: string[];
  sizes: number[];
  nMissing: number;
  isContinuous: boolean;
}

export interface Step {
  kind: "seed" | "assign" | "update" | "relocate" | "transfer" | "arrive" | "solve";
  cost: number | null;
  /** How many rows changed cluster, drawn or not. */
  moved: number;
  skipped: number;
  /** New labels for the listed rows, or for every row when `rows` is null. */
  change: { rows: Uint32Array | null; labels: Uint8Array } | null;
}

export interface Trace {
  space: string;
  plane: string;
  run: string;
  method: Method;
  complete: boolean;
  converged: boolean;
  steps: Step[];
  /** Steps x clusters x 2, with NaN for a centre not yet picked. */
  centers: Float32Array;
  colors: number[];
  sizes: number[] | null;
  restarts: number[];
}

export interface Silhouettes {
  space: string;
  run: string;
  /** Silhouettes times `steps`. */
  values: Int16Array;
  steps: number;
  labels: Uint8Array;
  colors: number[];
  clusterMeans: number[];
  mean: number | null;
  error: number | null;
}

export interface Tree {
  space: string;
  tree: string;
  linkage: string;
  /** Merges x 2, numbered as in SciPy. */
  children: Uint32Array;
  heights: Float64Array;
  /** Null when each drawn row is the leaf of the same number. */
  leafOfRow: Uint16Array | Uint32Array | null;
  /** Null unless the leaves are micro-clusters. */
  leafSizes: Uint32Array | null;
}

export interface Sweep {
  space: string;
  counts: number[];
  inertia: (number | null)[];
  silhouette: (number | null)[];
  gap: (number | null)[];
  stability: (number | null)[];
  suggested: number | null;
  candidates: number[];
  verdict: string | null;
  sampleSize: number | null;
  complete: boolean;
}

export interface Components {
  names: string[];
  ratios: number[];
  loadings: { label: string; weights: number[] }[];
  nColumns: number;
  axes: string[];
  axisChoices: string[];
}

export interface Profile {
  size: number;
  share: number;
  silhouette: number | null;
  distinctions: { column: string; mean: number; rest: number | null; effect: number }[];
  typical: string[];
  mixes: { column: string; levels: string[]; shares: number[] }[];
}

export interface RowsQuery {
  page: number;
  sort: [kind: "extra" | "column", name: string] | null;
  descending: boolean;
}

export interface Rows {
  query: RowsQuery;
  total: number;
  pageSize: number;
  isSelection: boolean;
  nDoubtful: number;
  doubtfulBelow: number;
  header: string[];
  rows: { name: string; cells: string[]; cluster: number; runnerUp: number; silhouette: number | null }[];
}

export interface Comparison {
  run: string;
  against: string;
  choices: { value: string; label: string }[];
  levels: string[];
  /** The cluster of each row of `counts`, with -1 for noise. */
  clusters: number[];
  counts: number[][];
  matched: [row: number, column: number][];
  /** Why the two cannot be compared. */
  problem: string | null;
  adjustedRandIndex: number | null;
  nDisputed: number;
}

/** What the chosen hands-on tool needs from Python. Arrays have a value for each row, unless noted. */
export interface Workings {
  name: ToolName;
  space: string;
  run: string;
  tree: string;
  obstacle: string | null;
  /** Picks x rows: the distance to the nearest pick so far, as a share of the largest. */
  gaps?: Float32Array;
  within?: Float64Array;
  nearest?: Float64Array;
  runnerUp?: Uint8Array;
  /** Merges x 2: the rows whose distance is the merge's height. */
  pairs?: Uint32Array;
}

export interface Restarts {
  space: string;
  rows: { power: number | "inf"; costs: Float64Array }[];
}

export interface ExplorerSnapshots {
  _settings: Settings;
  _notices: { all: string[]; warnings: string[] };
  _projection: Projection;
  _values: RowValues;
  _hovered: RowValues & { row: number };
  _coloring: Coloring;
  _trace: Trace;
  _playhead: { run: string; step: number; origin: string | null };
  _names: { run: string; names: (string | null)[]; flags: (string | null)[] };
  _silhouettes: Silhouettes;
  _tree: Tree;
  _cut_colors: { tree: string; colors: number[] };
  _sweep: Sweep;
  _selection: { space: string; mask: Uint8Array | null; count: number; origin: string | null };
  _components: Components;
  _profiles: { run: string; clusters: Profile[] };
  _selection_profile: Profile;
  _rows: Rows;
  _comparison: Comparison;
  _code: { text: string };
  _tool: Workings;
  _restarts: Restarts;
  _panels: { shown: string[] };
}

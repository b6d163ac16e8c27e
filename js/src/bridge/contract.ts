// Written by scripts/contract.py. Do not edit.

/** ``remedy`` is the text of its button. Only a warning may stand beside the plots. */
export interface Advice {
  kind: string;
  text: string;
  remedy: string | null;
  isWarning: boolean;
}

/** They come ahead of the table, so that the user can turn away from a method that is slow to fit. */
export interface Alternatives {
  against: string;
  choices: Array<[string, string]>;
}

/** ``rows`` is steps x clusters: the drawn row on which each centre is shown, or NaN. */
export interface Anchors {
  run: string;
  rows: Float32Array;
}

/** A coordinate ``c`` reads as ``offset + factor * c`` in the axis's own units, unless it has ``ticks``.

Those are the coordinates and values to mark on a transformed column, the roundest first. */
export interface Axis {
  label: string;
  offset: number;
  factor: number;
  ticks: Array<[number, number]> | null;
}

/** The heatmap's bands from ``first`` to ``last``. */
export interface BandsGesture {
  kind: "bands";
  of: string;
  first: number;
  last: number;
}

/** Each range is a cluster, and the lowest and highest silhouette. */
export interface BarsGesture {
  kind: "bars";
  run: string;
  ranges: Array<[number, number, number]>;
}

export interface ClusterNames {
  run: string;
  names: Array<string | null>;
  flags: Array<string | null>;
}

export interface Coloring {
  space: string;
  label: string;
  codes: Uint8Array;
  levels: Array<string>;
  sizes: Array<number>;
  rest: string;
  nRest: number;
  isContinuous: boolean;
}

/** One page of the columns whose labels hold ``search``. ``nUsedElsewhere`` are used, and do not. */
export interface ColumnList {
  search: string;
  page: number;
  pageSize: number;
  nMatches: number;
  nUsed: number;
  nUsedElsewhere: number;
  rows: Array<ColumnRow>;
}

/** ``obstacle`` says why it cannot be used. ``roles`` and ``transforms`` are the choices that it has.

``order`` has the levels of an ordered column, lowest first. */
export interface ColumnRow {
  label: string;
  isUsed: boolean;
  reason: string;
  obstacle: string | null;
  histogram: Array<number>;
  role: string;
  roles: Array<[string, string]>;
  transform: string;
  transforms: Array<[string, string]>;
  order: Array<string>;
}

/** ``problem`` says why there is no table, or why it is not shown. It lacks the ``nSetAside`` rows. */
export interface Compared {
  run: string;
  against: string;
  table: Comparison | null;
  problem: string | null;
  nSetAside: number;
}

/** A cross-table of the rows that both sides label.

Attributes
----------
clusters
    The cluster of each table row. Noise, -1, comes last and matches only noise.
levels, codes
    The other side's level, and its code, for each table column: matched ones first, in their rows' order.
counts
    ``counts[row][column]``.
gaps
    For each table row, how many of its rows the other side does not label. They are not compared.
matched
    The (row, column) cells of the one-to-one match that covers most rows.
n_disputed
    How many of the ``n_compared`` rows are outside those cells. */
export interface Comparison {
  clusters: Array<number>;
  levels: Array<string>;
  codes: Array<number>;
  counts: Array<Array<number>>;
  gaps: Array<number>;
  matched: Array<[number, number]>;
  adjusted_rand_index: number;
  n_compared: number;
  n_disputed: number;
}

/** Each loading is a column's label, and its weight in each component. */
export interface Components {
  names: Array<string>;
  ratios: Array<number>;
  loadings: Array<[string, Array<number>]>;
  nColumns: number;
  axes: Array<string>;
  axisChoices: Array<string>;
  isChosen: boolean;
}

/** ``other`` is the portrait of the cluster that it is set against. */
export interface Contrast {
  run: string;
  cluster: number;
  against: number;
  profile: Profile;
  other: ImagePortrait | CurvePortrait | null;
}

/** A menu if it has choices, a checkbox for True or False, and otherwise a field to type in. */
export interface Control {
  name: string;
  label: string;
  value: boolean | number | string | null;
  hint: string;
  choices: Array<[string, string]>;
  place: "toolbar" | "steps" | "more" | "data";
  blocked: string | null;
  shuffles: boolean;
  stops: Array<number>;
  automatic: number | null;
}

/** ``line`` is a row or a group's mean, and ``band`` has the edges between which four in five rows lie.

``overall`` is the mean of all rows. ``ends`` name the first and last columns, and ``extent`` is the
range of values to draw, which is the same for all groups unless one goes past it. */
export interface CurvePortrait {
  kind: "curve";
  line: Array<number>;
  band: [Array<number>, Array<number>] | null;
  overall: Array<number>;
  ends: [string, string];
  extent: [number, number];
}

/** ``remarks`` say what could not be restored from a session file or from stored code. */
export interface Edits {
  count: number;
  line: string | null;
  remarks: Array<string>;
  isCarried: boolean;
}

/** The share of each row's ``nNeighbors`` that the quick map keeps, and a map that keeps many more. */
export interface Faithfulness {
  plane: string;
  kept: number | null;
  nNeighbors: number;
  better: string | null;
}

export interface Grid {
  methods: Array<string>;
  rows: Array<SurveyRow>;
}

export interface GroupOffers {
  run: string;
  ofClusters: Array<number>;
  names: Array<string | null>;
}

/** ``ofClusters`` and ``colors`` have an entry for each cluster, and ``names`` for each group. */
export interface Groups {
  run: string;
  ofClusters: Array<number>;
  colors: Array<number>;
  names: Array<string | null>;
  isCut: boolean;
}

/** ``strip`` and ``names`` are columns' labels. One that the table does not have is ignored. */
export interface HeatmapChoices {
  by: "cluster" | "row";
  strip: string | null;
  names: string | null;
  n_columns: number | null;
}

/** ``colorBy`` is the table's column that a click colours the scatter by. */
export interface HeatmapColumn {
  label: string;
  colorBy: string | null;
  isRate: boolean;
  overall: number | null;
}

/** A band is one line of it: see ``Bands``. ``means`` and ``scores`` are bands x columns.

By cluster there is no ``bandOfRow``, since the browser has the labels. ``sourceColumns`` names every
column of the table that it draws on, for a saved page to declare. */
export interface HeatmapSnapshot {
  space: string;
  run: string;
  bands: string;
  choices: HeatmapChoices;
  stripChoices: Array<string>;
  nameChoices: Array<string>;
  columnLimits: Array<number>;
  sourceColumns: Array<string>;
  note: string;
  keyLabel: string;
  reach: number;
  columns: Array<HeatmapColumn>;
  means: Float64Array;
  scores: Float32Array;
  edges: Float64Array;
  sizes: Uint32Array;
  clusters: Int16Array;
  isMixed: Uint8Array;
  names: Array<string> | null;
  branches: Float32Array;
  strip: HeatmapStrip | null;
  bandOfRow: Uint16Array | Uint32Array | null;
}

/** ``counts`` is bands x levels. The last level is for gaps. */
export interface HeatmapStrip {
  label: string;
  levels: Array<string>;
  counts: Uint32Array;
}

export interface ImagePortrait {
  kind: "image";
  thumbnails: Array<Thumbnail>;
}

export interface Keywords {
  column: string;
  words: Array<string>;
}

/** ``breaks`` holds, for two assumptions of the theorem, settings under which each fails. */
export interface LabSettings {
  controls: Array<Control>;
  breaks: Record<string, Record<string, boolean | number | string | null>>;
  notes: Array<string>;
}

/** New labels for the rows that the running sums of ``strides`` name, or with none for every row. */
export interface LabelChange {
  strides: Uint8Array | null;
  labels: Uint8Array;
}

export interface LassoGesture {
  kind: "lasso";
  plane: string;
  polygon: Array<[number, number]>;
}

export interface LeafNames {
  space: string;
  names: Array<string>;
}

/** ``pairs`` has the two rows of each link. */
export interface Links {
  space: string;
  pairs: Uint16Array | Uint32Array;
  nNeighbors: number;
}

/** A group's figure for one column, and the rest's. ``shown`` has both, with enough digits to differ.

A rate is the share of rows with ``level``, or with 1 if there is no level. */
export interface Marker {
  column: string;
  level: string | null;
  measure: "mean" | "median" | "rate";
  value: number | null;
  rest: number | null;
  shown: [string, string];
  strength: number;
}

/** For each merge of single or complete linkage, the two rows whose distance is its height. */
export interface MergePairs {
  tree: string;
  pairs: Uint32Array;
}

/** With ``hasCount`` it is asked for a number of clusters. With ``takesCount`` the slider can move. */
export interface MethodInfo {
  name: string;
  label: string;
  isCut: boolean;
  hasCount: boolean;
  takesCount: boolean;
}

/** The share of the links' weight that lies inside clusters, and the share that would by chance. */
export interface Modularity {
  run: string;
  inside: number;
  byChance: number;
}

/** ``exact`` has the cells before rounding, if they were rounded. */
export interface PageColumn {
  label: string;
  kind: "number" | "text" | "prose";
  cells: Array<string>;
  exact: Array<string> | null;
}

/** Each series has a list for each path so far. ``measure`` is what ``distance`` is measured to. */
export interface Paths {
  sizes: Array<number>;
  nPaths: number;
  measure: "optimum" | "middle" | "paths";
  distance: Array<Array<number | null>>;
  cost: Array<Array<number | null>>;
  gap: Array<Array<number | null>>;
  nCandidates: number;
  populationCost: number | null;
  verdict: string;
  method: string;
}

/** ``share`` of all the variance lies in the plane that is drawn, and ``best`` names its best line. */
export interface PcaPlane {
  plane: string;
  share: number;
  best: string;
}

/** ``at`` counts in the result that ``of`` names: the run, the tree, or else the space. */
export interface PickGesture {
  kind: "branch" | "cluster" | "category" | "row";
  of: string;
  at: number;
}

export interface Position {
  run: string;
  step: number;
  origin: string | null;
}

/** ``distinctions`` are the strongest of the group's ``n_markers``. ``offer`` is a name for it. */
export interface Profile {
  size: number;
  share: number;
  silhouette: number | null;
  distinctions: Array<Marker>;
  n_markers: number;
  rule: Rule | null;
  keywords: Array<Keywords>;
  typical: Array<TypicalRow>;
  portrait: ImagePortrait | CurvePortrait | null;
  offer: string | null;
}

/** ``pinned`` has each cluster's figures for the ``pins``. Too many ``pinChoices`` for a menu are null.

``columns`` are all that the cards draw on, and ``quoted`` is the one whose texts they give in full. */
export interface Profiles {
  run: string;
  clusters: Array<Profile>;
  nNoise: number;
  isSampled: boolean;
  pins: Array<string>;
  pinned: Array<Array<Marker>>;
  pinChoices: Array<string> | null;
  columns: Array<string>;
  quoted: string | null;
}

/** ``nRows`` are clustered, which is more than are drawn when the data is sampled.

A row with no place has NaN. Unless it ``isLinear``, centres are drawn on their anchors. */
export interface Projection {
  space: string;
  plane: string;
  map: string;
  kind: "strip" | "plane" | "projection";
  isLinear: boolean;
  title: string;
  x: Float32Array;
  y: Float32Array;
  axes: [Axis, Axis];
  nRows: number;
}

export interface Report {
  ticket: string;
  html: string;
}

/** For each power, the final costs of many runs that seed with it and are not refined. */
export interface Restarts {
  space: string;
  rows: Array<[number | "inf", Float64Array]>;
}

/** The hovered row as a picture or a curve. There is no snapshot if the rows have none. */
export interface RowPortrait {
  space: string;
  row: number | null;
  portrait: ImagePortrait | CurvePortrait | null;
}

/** The names and first values of the drawn rows from ``first`` on: all of few rows, or the hovered one. */
export interface RowValues {
  space: string;
  first: number;
  names: Array<string>;
  columns: Array<[string, Array<string>]>;
}

/** ``query`` is the one that was answered: a page past the end is the last, and an empty scope gives way.

``results`` has each row's cluster, silhouette, runner-up and whether it is selected. Rows that are set
aside have ``reasons`` instead. */
export interface Rows {
  run: string;
  query: RowsQuery;
  scopes: Array<ScopeCount>;
  problem: string | null;
  total: number;
  pageSize: number;
  names: Array<string>;
  results: Array<[number, number | null, number, boolean]> | null;
  reasons: Array<string> | null;
  terms: Array<string> | null;
  portraits: Array<ImagePortrait | CurvePortrait | null> | null;
  columns: Array<PageColumn>;
  columnsPerPage: number;
  nColumns: number;
  nColumnsFound: number;
  nDoubtful: number;
  doubtfulBelow: number;
}

/** Pages count from 0. ``columnSearch`` keeps the columns whose labels hold it. */
export interface RowsQuery {
  scope: "clustered" | "selected" | "set aside";
  search: string;
  sort: ["extra" | "column", string] | null;
  descending: boolean;
  page: number;
  columnSearch: string;
  columnPage: number;
}

/** ``coverage`` is the share of the group that obeys it, and ``precision`` that of obeying rows in it. */
export interface Rule {
  text: string;
  columns: Array<string>;
  coverage: number;
  precision: number;
  shown: [string, string];
}

/** The first path: its draws in order, and its best centres at each size. */
export interface Sample {
  kind: "strip" | "plane" | "projection";
  axes: [Axis, Axis];
  x: Float32Array;
  y: Float32Array;
  sizes: Array<number>;
  centers: Array<Array<[number, number]>>;
  optimum: Array<[number, number]> | null;
}

export interface SceneText {
  lesson: string;
  title: string;
  caption: string;
  task: string;
  hasWidget: boolean;
  needsPython: boolean;
}

export interface ScopeCount {
  scope: "clustered" | "selected" | "set aside";
  nRows: number;
  nFound: number;
}

/** ``gaps`` is picks x rows: the distance to the nearest pick so far, as a share of the largest. */
export interface Seeding {
  run: string;
  gaps: Float32Array;
  isTextbook: boolean;
}

/** ``mask`` has a bit for each drawn row, and ``count`` covers all rows. */
export interface Selected {
  space: string;
  mask: Uint8Array | null;
  count: number;
  origin: string | null;
}

/** The settings that have controls of their own. */
export interface SettingValues {
  n_clusters: number | "auto";
  method: string;
  map: string;
  linkage: string | null;
  color_by: string | null;
  tool: string | null;
  n_groups: number | null;
}

/** There are no ``colorChoices`` when they are too many to list. With ``example``, the picker shows.

``run`` names the outcome of these settings, once there is one. The dendrogram is the ``cutter``'s. */
export interface Settings {
  run: string | null;
  isProvisional: boolean;
  values: SettingValues;
  controls: Array<Control>;
  methods: Array<MethodInfo>;
  cutter: string;
  maps: Array<[string, string]>;
  tools: Array<[string, string]>;
  summary: string;
  maxClusters: number;
  example: string | null;
  examples: Array<string>;
  canUndo: boolean;
  colorChoices: Array<string> | null;
}

export interface SilhouetteParts {
  run: string;
  within: Float64Array;
  nearest: Float64Array;
  runnerUp: Uint8Array;
}

/** ``values`` are the silhouettes times ``steps``. With fewer than two clusters there is no ``mean``. */
export interface Silhouettes {
  space: string;
  run: string;
  values: Int16Array;
  steps: number;
  labels: Uint8Array;
  colors: Array<number>;
  clusterMeans: Array<number>;
  mean: number | null;
  error: number | null;
}

/** While it settles it has a ``frame`` number, and a lasso names ``frameId`` in place of the plane. */
export interface SlowMap {
  space: string;
  projection: Projection;
  frame: number | null;
  frameId: string;
  kept: number | null;
}

/** ``widget`` refers to the scene's own model. A saved page has none, and nor has a scene of text.

``case`` is the title of the survey's cell that is open in the survey's place. */
export interface Stage {
  scene: number;
  large_type: boolean;
  widget: string | null;
  case: string | null;
}

export interface Status {
  stage: string | null;
  progress: number | null;
  secondsLeft: number | null;
  compiling: boolean;
  stopped: boolean;
  error: string | null;
}

/** ``colors`` are those that its clusters get when it is taken. */
export interface Suggested {
  method: string;
  reason: string;
  labels: Uint8Array;
  colors: Array<number>;
  isShown: boolean;
}

/** ``rows`` are the drawn rows that the thumbnails show, and that each ``labels`` covers. */
export interface Suggestions {
  space: string;
  rows: Uint32Array;
  choices: Array<Suggested>;
}

export interface SurveyCell {
  labels: Uint8Array;
  colors: Array<number>;
  score: number;
}

export interface SurveyRow {
  name: string;
  seed: number;
  x: Float32Array;
  y: Float32Array;
  cells: Array<SurveyCell>;
}

/** A method with a ``criterion`` of its own, a name and values, shows that in place of the cost. */
export interface Sweep {
  space: string;
  method: string;
  criterion: [string, Array<number | null>] | null;
  counts: Array<number>;
  inertia: Array<number | null>;
  silhouette: Array<number | null>;
  gap: Array<number | null>;
  stability: Array<number | null>;
  suggested: number | null;
  candidates: Array<number>;
  verdict: string;
  sampleSize: number | null;
  complete: boolean;
}

/** ``url`` holds the picture itself. Without one, ``text`` says why there is none. */
export interface Thumbnail {
  url: string | null;
  text: string;
  is_tiny: boolean;
}

/** ``units`` are those of the clustered space, if they are not the table's own. */
export interface ToolInUse {
  name: string;
  space: string;
  units: string | null;
  obstacle: string | null;
}

/** ``centers`` is steps x clusters x 2, with NaN for one not yet picked.

A result with no steps to play comes as one step, and has a ``caption``. A run that is still going has no
``sizes``. If it ``isSoft``, a cost is minus the mean log-likelihood, and on a linear map ``shapes`` is
steps x clusters x 3: the variance across, the covariance and the variance up. */
export interface Trace {
  space: string;
  plane: string;
  run: string;
  steps: Array<TraceStep>;
  centers: Float32Array;
  isSoft: boolean;
  shapes: Float32Array | null;
  colors: Array<number>;
  caption: string | null;
  isCut: boolean;
  hasFailed: boolean;
  converged: boolean;
  sizes: Array<number> | null;
  restarts: Array<number>;
}

/** ``moved`` counts the rows that changed cluster, drawn or not.

``certainty`` is each drawn row's probability of its cluster, in 255ths, from this step on. */
export interface TraceStep {
  kind: "seed" | "assign" | "update" | "relocate" | "transfer" | "arrive" | "solve";
  cost: number | null;
  moved: number;
  skipped: number;
  change: LabelChange | null;
  certainty: Uint8Array | null;
}

/** ``children`` is merges x 2, numbered as in SciPy.

There is no ``leafOfRow`` when each drawn row is the leaf of the same number, and there are no
``leafSizes`` unless the leaves are groups of rows. A tree with no ``linkage`` cannot be cut. */
export interface Tree {
  space: string;
  tree: string;
  linkage: string | null;
  title: string;
  heightLabel: string;
  metric: string | null;
  children: Uint32Array;
  heights: Float64Array;
  leafOfRow: Uint16Array | Uint32Array | null;
  leafSizes: Uint32Array | null;
}

export interface TypicalRow {
  position: number;
  name: string;
  text: string | null;
}

/** ``parts`` are clusters that would be distinct as one. */
export interface Verdicts {
  run: string;
  summary: string;
  verdicts: Array<"distinct" | "slice" | "unstable">;
  stability: Array<number>;
  separation: Array<number>;
  parts: Array<number>;
}

export interface LiveWidgetContract {
  snapshots: {
    _embedded: string;
    _receipts: Record<string, string | null>;
    _status: Status;
  };
  requests: {
    stop: Record<string, never>;
    resume: Record<string, never>;
  };
}

export interface ClusterExplorerContract {
  snapshots: {
    _alternatives: Alternatives;
    _anchors: Anchors | null;
    _code: string;
    _color_choices: Array<string> | null;
    _coloring: Coloring | null;
    _columns: ColumnList;
    _comparison: Compared;
    _components: Components;
    _contrast: Contrast | null;
    _cut_colors: Array<number>;
    _edits: Edits;
    _embedded: string;
    _faithfulness: Faithfulness;
    _findings: Array<Advice>;
    _group_offers: GroupOffers | null;
    _groups: Groups | null;
    _heatmap: HeatmapSnapshot;
    _is_outdone: boolean;
    _leaf_names: LeafNames | null;
    _links: Links;
    _merge_pairs: MergePairs | null;
    _modularity: Modularity;
    _names: ClusterNames;
    _notes: Array<string>;
    _panels: Array<string>;
    _pca_plane: PcaPlane;
    _playhead: Position | null;
    _profiles: Profiles;
    _projection: Projection;
    _receipts: Record<string, string | null>;
    _report: Report | null;
    _restarts: Restarts;
    _row_portrait: RowPortrait | null;
    _row_values: RowValues | null;
    _rows: Rows;
    _seeding: Seeding;
    _selection: Selected;
    _selection_profile: Profile | null;
    _settings: Settings;
    _silhouette_parts: SilhouetteParts;
    _silhouettes: Silhouettes;
    _slow_map: SlowMap | null;
    _status: Status;
    _suggestions: Suggestions;
    _sweep: Sweep;
    _tool: ToolInUse | null;
    _trace: Trace;
    _tree: Tree;
    _trust: Verdicts;
    _unsaved: string;
  };
  requests: {
    stop: Record<string, never>;
    resume: Record<string, never>;
    open: {
      origin: string;
      panels: Array<string>;
    };
    set: {
      values: Record<string, boolean | number | string | null | Array<string>>;
      gesture: string | null;
    };
    undo: Record<string, never>;
    load_example: {
      name: string;
    };
    hover: {
      space: string;
      row: number;
    };
    select: {
      space: string;
      origin: string;
      mask: ArrayBuffer;
    };
    select_by: {
      space: string;
      origin: string;
      gesture: LassoGesture | BarsGesture | BandsGesture | PickGesture;
      adds: boolean;
    };
    find_columns: {
      search: string;
      page: number;
    };
    use_columns: {
      label: string | null;
      search: string;
      used: boolean;
      only: boolean;
    };
    set_role: {
      label: string;
      role: string;
    };
    set_order: {
      label: string;
      order: Array<string>;
    };
    set_transform: {
      label: string;
      transform: string;
    };
    find_colors: {
      search: string;
    };
    split: {
      run: string;
      cluster: number;
      count: number | "auto";
    };
    merge: {
      run: string;
      clusters: Array<number>;
    };
    make_cluster: {
      run: string;
    };
    cluster_afresh: Record<string, never>;
    step: {
      run: string;
      step: number;
      origin: string;
    };
    rename: {
      run: string;
      cluster: number;
      name: string;
    };
    rename_group: {
      run: string;
      group: number;
      name: string;
    };
    move_cluster: {
      run: string;
      cluster: number;
      group: number;
    };
    remedy: {
      text: string;
    };
    choose_heatmap: {
      by: "cluster" | "row";
      strip: string | null;
      names: string | null;
      n_columns: number | null;
    };
    turn_rows: {
      query: RowsQuery;
    };
    select_doubtful: Record<string, never>;
    select_found: {
      search: string;
      scope: "clustered" | "selected" | "set aside";
      adds: boolean;
    };
    compare_with: {
      against: string;
    };
    pin_run: {
      run: string;
    };
    select_compared: {
      run: string;
      against: string;
      cell: [number, number] | null;
    };
    take_suggestion: {
      space: string;
      rank: number;
    };
    show_on_cards: {
      label: string;
      shown: boolean;
    };
    accept_names: {
      run: string;
    };
    contrast_clusters: {
      run: string;
      cluster: number;
      against: number;
    };
    order_report: {
      ticket: string | null;
    };
    place_centers: {
      run: string;
      step: number;
      centers: Array<[number, number, number]>;
    };
    paint: {
      mode: "add" | "move" | "erase";
      path: Array<[number, number]>;
      radii: [number, number];
    };
  };
}

export interface ConsistencyLabContract {
  snapshots: {
    _embedded: string;
    _paths: Paths;
    _receipts: Record<string, string | null>;
    _sample: Sample;
    _settings: LabSettings;
    _status: Status;
  };
  requests: {
    stop: Record<string, never>;
    resume: Record<string, never>;
    set: {
      values: Record<string, boolean | number | string | null | Array<string>>;
      gesture: string | null;
    };
  };
}

export interface SurveyContract {
  snapshots: {
    _embedded: string;
    _grid: Grid;
    _receipts: Record<string, string | null>;
    _status: Status;
  };
  requests: {
    stop: Record<string, never>;
    resume: Record<string, never>;
    set: {
      values: Record<string, boolean | number | string | null | Array<string>>;
      gesture: string | null;
    };
    open_case: {
      shape: string;
      seed: number;
      method: string;
    };
  };
}

export interface WalkthroughContract {
  snapshots: {
    _embedded: string;
    _embedded_in_scenes: Record<string, Array<number>>;
    _outline: Array<SceneText>;
    _receipts: Record<string, string | null>;
    _stage: Stage;
    _status: Status;
  };
  requests: {
    stop: Record<string, never>;
    resume: Record<string, never>;
    set: {
      values: Record<string, boolean | number | string | null | Array<string>>;
      gesture: string | null;
    };
    reset: Record<string, never>;
    close_case: Record<string, never>;
  };
}

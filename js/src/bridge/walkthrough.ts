// The decoded shapes of the walkthrough's traits, and of its survey's.

export interface SceneText {
  lesson: string;
  title: string;
  caption: string;
  task: string;
}

export interface WalkthroughValues {
  scene: number;
  large_type: boolean;
}

export interface WalkthroughSnapshots {
  _outline: { scenes: SceneText[] };
  /** `widget` refers to the scene's own model. A saved page has none. */
  _stage: { values: WalkthroughValues; widget: string | null };
}

export interface SurveyRow {
  name: string;
  x: Float32Array;
  y: Float32Array;
  cells: { labels: Uint8Array; colors: number[]; score: number }[];
}

export interface SurveySnapshots {
  _grid: { methods: string[]; rows: SurveyRow[] };
}

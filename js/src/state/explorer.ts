import { Cut } from "./cut";
import { Results } from "./results";
import { ScatterScene } from "./scatter";

/** Everything that the explorer's panels share. Panels read it and act on it, never on each other. */
export class Explorer extends Results {
  readonly cut: Cut = new Cut(this);
  readonly scatter: ScatterScene = new ScatterScene(this);

  /** Whether a result of this run describes other clusters than those that the controls and the scatter show. */
  isOutdated(run: string): boolean {
    const isRecut = this.cut.pending.value !== null && !this.cut.isMatched.value;
    return isRecut || run !== this.trace.value?.run || run !== this.options.value.run;
  }
}

export interface PanelProps {
  explorer: Explorer;
}

import { Cut } from "./cut";
import { Results } from "./results";
import { ScatterScene } from "./scatter";

/** Everything that the explorer's panels share. Panels read it and act on it, never on each other. */
export class Explorer extends Results {
  readonly cut: Cut = new Cut(this);
  readonly scatter: ScatterScene = new ScatterScene(this);
}

export interface PanelProps {
  explorer: Explorer;
}

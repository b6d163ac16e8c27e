import type { FunctionComponent } from "preact";
import { Dendrogram } from "../panels/dendrogram/Dendrogram";
import { Clusters } from "../panels/drawer/Clusters";
import { Compare } from "../panels/drawer/Compare";
import { Components } from "../panels/drawer/Components";
import { Rows } from "../panels/drawer/Rows";
import { Heatmap } from "../panels/heatmap/Heatmap";
import { Silhouettes } from "../panels/Silhouettes";
import { Sweep } from "../panels/Sweep";
import { Scatter } from "../panels/scatter/Scatter";
import type { PanelProps } from "../state/explorer";
import type { ToolProps } from "../state/tool";

// Each is under the name that its views in Python give as their `panel`.
export const PLOTS: Record<string, FunctionComponent<ToolProps>> = {
  scatter: Scatter,
  silhouette: Silhouettes,
  dendrogram: Dendrogram,
  sweep: Sweep,
};

export const TABS: Record<string, FunctionComponent<PanelProps>> = {
  clusters: Clusters,
  heatmap: Heatmap,
  rows: Rows,
  compare: Compare,
  components: Components,
};

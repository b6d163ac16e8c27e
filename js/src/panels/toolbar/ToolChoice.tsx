import type { SettingValues, ToolName } from "../../bridge/snapshots";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

const TOOLS: [ToolName, string][] = [
  ["centers", "Place centres"],
  ["paint", "Paint points"],
  ["seeding", "Seeding"],
  ["silhouette", "Build a silhouette"],
  ["merges", "Merge by merge"],
  ["pca", "PCA by hand"],
];

export function ToolChoice({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const values = settings.values.value;
  /** The settings without which a tool would have nothing to show. */
  const needs = (tool: ToolName): Partial<SettingValues> => {
    if (tool === "paint") return { axes: null, n_clusters: explorer.count.peek() };
    if (tool !== "seeding") return {};
    return {
      method: "kmeans",
      init_trials: 1,
      refine: false,
      ...(values.init === "custom" && { init: "k-means++" }),
    };
  };
  return (
    <div class="cl-row">
      {TOOLS.map(([tool, label]) => (
        <Button
          key={tool}
          label={label}
          pressed={tool === values.tool}
          blockedBy={bridge.offlineReason.value}
          onClick={() => settings.set(tool === values.tool ? { tool: null } : { tool, ...needs(tool) })}
        />
      ))}
    </div>
  );
}

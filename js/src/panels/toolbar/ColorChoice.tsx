import { type Choice, Select, TextField } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

/** Sets the column choices apart from the choice of clusters, whatever the columns are called. */
const COLUMN = "column:";

/** A menu of the columns, or a search where they are too many for one. */
export function ColorChoice({ explorer: { settings, bridge, options } }: PanelProps) {
  const [chosen, labels] = [settings.values.value.color_by, options.value.colorChoices];
  const field = { label: "Colour", blockedBy: settings.obstacleToAny("color_by") };
  const read = (choice: string) => ({ color_by: choice === "cluster" ? null : choice.slice(COLUMN.length) });
  return labels ? (
    <Select
      {...field}
      choices={[["cluster", "Cluster"], ...labels.map((label): Choice => [COLUMN + label, label])]}
      value={chosen === null ? "cluster" : COLUMN + chosen}
      obstacleTo={(choice) => settings.obstacleTo(read(choice))}
      onChange={(choice) => settings.set(read(choice))}
    />
  ) : (
    <TextField
      {...field}
      hint="Type a column's name, or nothing to colour by cluster"
      placeholder="Cluster"
      value={chosen ?? ""}
      suggestions={bridge.watch("_color_choices").value ?? []}
      onType={(search) => bridge.request("find_colors", { search }, { series: "colors", isQuiet: true })}
      onChange={(label) => settings.set({ color_by: label || null })}
    />
  );
}

import { capitalise } from "../../compute/format";
import { Select } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

export function Linkage({ explorer }: PanelProps) {
  return (
    <Select
      label="Linkage"
      choices={explorer.options.value.linkages.map((linkage) => [linkage, capitalise(linkage)])}
      value={explorer.settings.values.value.linkage}
      blockedBy={explorer.bridge.offlineReason.value}
      onChange={(linkage) => explorer.settings.set({ linkage })}
    />
  );
}

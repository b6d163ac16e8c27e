import type { SettingValues } from "../../bridge/snapshots";
import { formatCount } from "../../compute/format";
import { Checkbox, type Choice, Select } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

const SCALES: Choice[] = [
  ["standard", "Standardise"],
  ["robust", "Median and quartiles"],
  ["unit-rows", "Rows to unit length"],
  ["none", "None"],
];
const GAPS: Choice[] = [
  ["drop", "Set the row aside"],
  ["median", "Fill with the median"],
];

export function DataSettings({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const [values, { columns, nColumns }] = [settings.values.value, explorer.options.value];
  const blockedBy = bridge.offlineReason.value;
  const toggle = (label: string, isUsed: boolean) => {
    const labels = columns.map((column) => column.label);
    const changes: Partial<SettingValues> = {
      columns: labels.filter((other) => (other === label ? isUsed : values.columns.includes(other))),
    };
    void settings.set(values.init === "custom" ? { ...changes, init: "k-means++" } : changes);
  };
  return (
    <>
      {columns.length ? (
        <div class="cl-columns">
          {columns.map(({ label, usable, reason }) => (
            <Checkbox
              key={label}
              label={label}
              value={values.columns.includes(label)}
              note={values.columns.includes(label) ? undefined : reason}
              hint={reason ? `${label}: ${reason}` : label}
              blockedBy={blockedBy || (!usable && `Only numbers can be clustered. ${label}: ${reason}`)}
              onChange={(isUsed) => toggle(label, isUsed)}
            />
          ))}
        </div>
      ) : (
        <p class="cl-note">
          There are {formatCount(nColumns)} columns, too many to list. Set w.columns in Python.
        </p>
      )}
      <div class="cl-row">
        <Select
          label="Scaling"
          choices={SCALES}
          value={values.scale}
          blockedBy={blockedBy}
          onChange={(scale) => settings.set({ scale })}
        />
        <Select
          label="Gaps"
          choices={GAPS}
          value={values.missing}
          blockedBy={blockedBy}
          onChange={(missing) => settings.set({ missing })}
        />
      </div>
      <ul class="cl-notices">
        {bridge.watch("_notices").value?.all.map((notice) => (
          <li key={notice}>{notice}</li>
        ))}
      </ul>
    </>
  );
}

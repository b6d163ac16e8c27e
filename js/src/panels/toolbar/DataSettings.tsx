import { formatCount } from "../../compute/format";
import { Described } from "../../controls/Described";
import { Checkbox } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

export function DataSettings({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const [values, { columns, nColumns, controls }] = [settings.values.value, explorer.options.value];
  const blockedBy = bridge.offlineReason.value;
  const toggle = (label: string, isUsed: boolean) => {
    const labels = columns.map((column) => column.label);
    void settings.set({
      columns: labels.filter((other) => (other === label ? isUsed : values.columns.includes(other))),
    });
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
        <Described controls={controls.filter(({ place }) => place === "data")} settings={settings} />
      </div>
      <ul class="cl-notices">
        {bridge.watch("_notices").value?.all.map((notice) => (
          <li key={notice}>{notice}</li>
        ))}
      </ul>
    </>
  );
}

import { Described } from "../../controls/Described";
import type { PanelProps } from "../../state/explorer";
import { ColumnList } from "./ColumnList";
import { Finding } from "./Findings";

export function DataSettings({ explorer }: PanelProps) {
  const { settings, bridge, options } = explorer;
  return (
    <>
      <ColumnList explorer={explorer} />
      <div class="cl-row">
        <Described
          controls={options.value.controls.filter(({ place }) => place === "data")}
          settings={settings}
        />
      </div>
      <ul class="cl-notices">
        {bridge.watch("_findings").value?.map((advice) => (
          <li key={advice.text} class={advice.isWarning ? "cl-warning" : undefined}>
            <Finding explorer={explorer} advice={advice} />
          </li>
        ))}
        {bridge.watch("_notes").value?.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </>
  );
}

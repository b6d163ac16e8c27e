import { useSignal } from "@preact/signals";
import type { Method } from "../../bridge/snapshots";
import { capitalise, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { type Choice, Select } from "../../controls/fields";
import { Problems, StatusLine } from "../../controls/StatusLine";
import type { PanelProps } from "../../state/explorer";
import { ClusterCount } from "./ClusterCount";
import { DataSettings } from "./DataSettings";
import { Export } from "./Export";
import { Linkage } from "./Linkage";
import { MoreSettings } from "./MoreSettings";
import { ToolChoice } from "./ToolChoice";

const METHODS: [Method, string][] = [
  ["kmeans", "k-means"],
  ["tree", "Tree"],
  ["labels", "Given"],
];
const STARTS: Choice[] = [
  ["k-means++", "k-means++"],
  ["random", "Random"],
  ["farthest", "Farthest"],
];
const SHEETS = { data: DataSettings, more: MoreSettings, export: Export, tools: ToolChoice };
/** Sets the column choices apart from the choice of clusters, whatever the columns are called. */
const COLUMN = "column:";

export function Toolbar({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const [values, options] = [settings.values.value, explorer.options.value];
  const notices = bridge.watch("_notices").value;
  const blockedBy = bridge.offlineReason.value;
  const open = useSignal<keyof typeof SHEETS | null>(null);
  const Sheet = open.value && SHEETS[open.value];
  const toggles = (sheet: keyof typeof SHEETS) => ({
    expanded: open.value === sheet,
    onClick() {
      open.value = open.value === sheet ? null : sheet;
    },
  });
  const chooseMethod = (method: Method) => {
    // Centres that were given fit only their own count, and a cut may have changed it.
    const count = values.init === "custom" && method === "kmeans" && { init: "k-means++" };
    explorer.cut.pending.value = null;
    void settings.set({ method, ...count });
  };

  return (
    <>
      <div class="cl-toolbar">
        {options.example && (
          <Select
            label="Data"
            choices={options.examples.map((name) => [name, capitalise(name.replace("_", " "))])}
            value={options.example}
            blockedBy={blockedBy}
            onChange={(name) => bridge.request("load_example", { name })}
          />
        )}
        <div class="cl-group">
          {METHODS.filter(([method]) => method !== "labels" || values.labels).map(([method, label]) => (
            <Button
              key={method}
              label={label}
              pressed={method === (explorer.cut.pending.value ? "tree" : values.method)}
              blockedBy={method !== values.method && blockedBy}
              onClick={() => chooseMethod(method)}
            />
          ))}
        </div>
        <ClusterCount explorer={explorer} />
        {values.method === "kmeans" ? <Start explorer={explorer} /> : <Linkage explorer={explorer} />}
        {options.columns.length > 0 && !options.example && (
          <Select
            label="Colour"
            choices={[
              ["cluster", "Cluster"],
              ...options.columns.map(({ label }): Choice => [COLUMN + label, label]),
            ]}
            value={values.color_by === null ? "cluster" : COLUMN + values.color_by}
            blockedBy={blockedBy}
            onChange={(choice) =>
              settings.set({ color_by: choice === "cluster" ? null : choice.slice(COLUMN.length) })
            }
          />
        )}
        <span class="cl-toolbar-end">
          <Button label="More" class="cl-quiet cl-opens" {...toggles("more")} />
          <Button label="Export" class="cl-quiet cl-opens" {...toggles("export")} />
        </span>
      </div>
      <div class="cl-summary">
        <Button label="Data" class="cl-quiet cl-opens" hint="Columns, scaling and gaps" {...toggles("data")}>
          {options.summary}
          {notices?.all.length ? ` · ${plural(notices.all.length, "note")}` : ""}
        </Button>
        <StatusLine bridge={bridge} />
        <Button
          label="Hands-on"
          class="cl-quiet cl-opens"
          hint="Tools that show how each method works"
          {...toggles("tools")}
        />
      </div>
      {Sheet && (
        <div class="cl-sheet">
          <Sheet explorer={explorer} />
        </div>
      )}
      <Problems bridge={bridge} />
      {notices?.warnings.map((warning) => (
        <p key={warning} class="cl-alert">
          {warning}
        </p>
      ))}
    </>
  );
}

function Start({ explorer: { settings, bridge } }: PanelProps) {
  const { init, random_state, algorithm } = settings.values.value;
  const blockedBy =
    bridge.offlineReason.value || (algorithm === "exact" && "The exact optimum has no start.");
  return (
    <span class="cl-field">
      <Select
        label="Start"
        choices={init === "custom" ? [...STARTS, ["custom", "Given centres"]] : STARTS}
        value={init}
        blockedBy={blockedBy}
        onChange={(start) => settings.set({ init: start })}
      />
      <Button
        label="Reshuffle"
        icon="shuffle"
        hint={`Start again from another seed (now ${random_state})`}
        blockedBy={blockedBy}
        onClick={() =>
          settings.set({ random_state: random_state + 1, ...(init === "custom" && { init: "k-means++" }) })
        }
      />
    </span>
  );
}

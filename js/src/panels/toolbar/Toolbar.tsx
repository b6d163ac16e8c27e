import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { capitalise, formatNumber, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Described } from "../../controls/Described";
import { Select } from "../../controls/fields";
import { Problems, StatusLine } from "../../controls/StatusLine";
import { UndoButton } from "../../controls/UndoButton";
import { FullScreenButton } from "../../draw/FullScreenButton";
import type { PanelProps } from "../../state/explorer";
import { ClusterCount } from "./ClusterCount";
import { ColorChoice } from "./ColorChoice";
import { DataSettings } from "./DataSettings";
import { Export } from "./Export";
import { Gravest } from "./Findings";
import { Kept } from "./Kept";
import { TrustLine } from "./TrustLine";

const SHEETS = { data: DataSettings, more: MoreSettings, export: Export };
const LISTED_RESTARTS = 12;

export function Toolbar({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const [values, options] = [settings.values.value, explorer.options.value];
  const nNotes = (bridge.watch("_notes").value?.length ?? 0) + (bridge.watch("_findings").value?.length ?? 0);
  const blockedBy = bridge.offlineReason.value;
  const open = useSignal<keyof typeof SHEETS | null>(null);
  const Sheet = open.value && SHEETS[open.value];
  const toggles = (sheet: keyof typeof SHEETS) => ({
    expanded: open.value === sheet,
    onClick() {
      open.value = open.value === sheet ? null : sheet;
    },
  });
  // A lesson often shows a poor clustering on purpose, and advice would give its answer away.
  const advises = explorer.shows("findings");
  useEffect(() => (advises ? explorer.open("on screen") : undefined), [explorer, advises]);
  // A lesson may leave out the bar under the scatter, and the method's options then stand here.
  const ownPlaces = explorer.shows("steps") ? ["toolbar"] : ["toolbar", "steps"];
  const chooseMethod = (method: string) => {
    explorer.cut.drop();
    void settings.set({ method });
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
        <Select
          label="Method"
          hidesLabel
          choices={options.methods.map(({ name, label }) => [name, label])}
          value={explorer.cut.pending.value ? options.cutter : values.method}
          blockedBy={settings.obstacleToAny("method")}
          obstacleTo={(method) => settings.obstacleTo({ method })}
          onChange={chooseMethod}
        />
        <ClusterCount explorer={explorer} />
        <Described
          controls={options.controls.filter(({ place }) => ownPlaces.includes(place))}
          settings={settings}
        />
        {!options.example && <ColorChoice explorer={explorer} />}
        <StatusLine bridge={bridge} />
        <span class="cl-toolbar-end">
          <UndoButton bridge={bridge} />
          <Button label="More" class="cl-quiet cl-opens" {...toggles("more")} />
          <Button label="Export" class="cl-quiet cl-opens" {...toggles("export")} />
          <FullScreenButton subject="the explorer" part=".clusterlab" />
        </span>
      </div>
      <div class="cl-summary">
        <Button
          label="Data"
          class="cl-quiet cl-opens"
          hint="Columns, transforms, scaling, gaps and distance"
          {...toggles("data")}
        >
          {options.summary}
          {nNotes ? ` · ${plural(nNotes, "note")}` : ""}
        </Button>
        {advises && open.value !== "data" && (
          <Gravest explorer={explorer} showAll={toggles("data").onClick} />
        )}
      </div>
      {advises && <TrustLine explorer={explorer} />}
      {Sheet && (
        <div class="cl-sheet">
          <Sheet explorer={explorer} />
        </div>
      )}
      <Problems bridge={bridge} />
      <Kept explorer={explorer} />
    </>
  );
}

function MoreSettings({ explorer }: PanelProps) {
  const { options, settings, trace } = explorer;
  const restarts = trace.value?.restarts ?? [];
  const controls = options.value.controls.filter(({ place }) => place === "more");
  return (
    <>
      <div class="cl-row">
        <Described controls={controls} settings={settings} />
      </div>
      {restarts.length > 1 && (
        <p class="cl-note">
          Costs of the restarts: {restarts.slice(0, LISTED_RESTARTS).map(formatNumber).join(" · ")}
          {restarts.length > LISTED_RESTARTS && " …"}
        </p>
      )}
      <ToolChoice explorer={explorer} />
    </>
  );
}

function ToolChoice({ explorer: { options, settings, bridge } }: PanelProps) {
  const { tool } = settings.values.value;
  return (
    <div class="cl-row">
      <span title="Tools that show how each method works">Hands-on</span>
      {options.value.tools.map(([name, label]) => (
        <Button
          key={name}
          label={label}
          pressed={name === tool}
          blockedBy={bridge.offlineReason.value}
          onClick={() => settings.set({ tool: name === tool ? null : name })}
        />
      ))}
    </div>
  );
}

import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { HeatmapChoices, HeatmapSnapshot } from "../../bridge/contract";
import { Button } from "../../controls/Button";
import { type Choice, Select } from "../../controls/fields";
import { followDrag, onKeys, pointOf } from "../../draw/gestures";
import { Plot } from "../../draw/Plot";
import type { PanelProps } from "../../state/explorer";
import { Key, Labels } from "./Labels";
import { layersOf } from "./layers";
import { Cursor, Reading } from "./Reading";
import { HeatmapScene } from "./scene";

const HELP =
  "Click a column to colour the scatter by it. Drag up or down, or click beside the cells, to select rows. " +
  "The arrow keys move a cursor: Enter colours by its column, Space selects its line, and Shift adds to the selection.";
const MARGIN = { top: 0, right: 2, bottom: 2, left: 8 };
/** What the plot's title and margins add to its data area. */
const FRAME = { width: MARGIN.left + MARGIN.right, height: 26 + MARGIN.bottom };

export function Heatmap({ explorer }: PanelProps) {
  const heatmap = explorer.bridge.watch("_heatmap").value;
  if (!heatmap) return <p class="cl-note">{explorer.awaiting("Drawing the heatmap…")}</p>;
  return (
    <>
      <Choices explorer={explorer} heatmap={heatmap} />
      <Picture explorer={explorer} heatmap={heatmap} />
    </>
  );
}

interface HeatmapProps extends PanelProps {
  heatmap: HeatmapSnapshot;
}

function Choices({ explorer: { bridge }, heatmap }: HeatmapProps) {
  /** Shown until Python's next picture, so that a quick second choice builds on the first. */
  const asked = useSignal<{ choices: HeatmapChoices; after: HeatmapSnapshot } | null>(null);
  const choices = asked.value?.after === heatmap ? asked.value.choices : heatmap.choices;
  const blockedBy = bridge.offlineReason.value;
  const choose = async (change: Partial<HeatmapChoices>) => {
    asked.value = { choices: { ...choices, ...change }, after: heatmap };
    if (await bridge.request("choose_heatmap", asked.peek()?.choices ?? choices)) asked.value = null;
  };
  const column = (label: string, field: "strip" | "names", none: string, labels: string[]) =>
    labels.length > 0 && (
      <Select
        label={label}
        choices={[["", none], ...labels.map((each): Choice => [each, each])]}
        value={choices[field] ?? ""}
        blockedBy={blockedBy}
        onChange={(value) => choose({ [field]: value || null })}
      />
    );
  return (
    <div class="cl-row">
      <span class="cl-group">
        {(["cluster", "row"] as const).map((by) => (
          <Button
            key={by}
            label={`By ${by}`}
            pressed={choices.by === by}
            blockedBy={blockedBy}
            onClick={() => choose({ by })}
          />
        ))}
      </span>
      <Select
        label="Most columns"
        choices={[["", "Auto"], ...heatmap.columnLimits.map((limit): Choice => [`${limit}`, `${limit}`])]}
        value={`${choices.n_columns ?? ""}`}
        blockedBy={blockedBy}
        onChange={(value) => choose({ n_columns: Number(value) || null })}
      />
      {column("Strip", "strip", "None", heatmap.stripChoices)}
      {heatmap.names && column("Row names", "names", "Default", heatmap.nameChoices)}
    </div>
  );
}

function Picture({ explorer, heatmap }: HeatmapProps) {
  const size = useSignal({ width: 0, height: 0 });
  const scene = useMemo(() => new HeatmapScene(explorer, heatmap, size), [explorer, heatmap, size]);
  const layers = useMemo(() => layersOf(scene), [scene]);
  const { wantedHeight, leastWidth } = scene.layout.value;
  const style = {
    "--cl-height": `${wantedHeight + FRAME.height}px`,
    "--cl-width": `${leastWidth + FRAME.width}px`,
  };
  return (
    <div class="cl-heatmap" style={style}>
      <Plot
        name="heatmap"
        title="Heatmap"
        note={heatmap.note}
        help={HELP}
        size={size}
        margin={MARGIN}
        layers={layers}
        events={eventsOf(scene)}
        isStale={scene.isStale.value}
        overlay={<Reading scene={scene} />}
      >
        <Labels scene={scene} />
        <Key scene={scene} />
        <Cursor scene={scene} />
      </Plot>
    </div>
  );
}

function eventsOf(scene: HeatmapScene) {
  const { spot, nBands, heatmap } = scene;
  const step = (at: number | null | undefined, change: number, length: number) =>
    at === null || at === undefined ? 0 : Math.max(0, Math.min(length - 1, at + change));
  const move = (down: number, right: number) => () => {
    const { band, column } = spot.peek() ?? {};
    spot.value = { band: step(band, down, nBands), column: step(column, right, heatmap.columns.length) };
  };
  const leave = () => {
    spot.value = null;
  };
  const page = Math.ceil(nBands / 10);
  return {
    onPointerMove(event: PointerEvent) {
      spot.value = scene.spotAt(pointOf(event));
    },
    onPointerLeave: leave,
    onBlur: leave,
    onPointerDown(down: PointerEvent) {
      const [start, adds] = [scene.spotAt(pointOf(down)), down.shiftKey];
      if (down.button !== 0 || !start) return;
      const { band, column } = start;
      followDrag(down, {
        move: (point) =>
          band !== null && scene.selectBands(band, scene.bandAt(point), { adds, isFinal: false }),
        end: (point) => band !== null && scene.selectBands(band, scene.bandAt(point), { adds }),
        click() {
          if (column !== null) scene.toggleColor(column);
          else if (band !== null) scene.selectBands(band, band, { adds });
        },
      });
    },
    onKeyDown: onKeys({
      ArrowUp: move(-1, 0),
      ArrowDown: move(1, 0),
      ArrowLeft: move(0, -1),
      ArrowRight: move(0, 1),
      PageUp: move(-page, 0),
      PageDown: move(page, 0),
      Enter() {
        const column = spot.peek()?.column ?? null;
        if (column !== null) scene.toggleColor(column);
      },
      " "({ shiftKey }) {
        const band = spot.peek()?.band ?? null;
        if (band !== null) scene.selectBands(band, band, { adds: shiftKey });
      },
      Escape: () => scene.explorer.selection.clear(),
    }),
  };
}

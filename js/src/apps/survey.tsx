import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Bridge } from "../bridge/bridge";
import type { SurveyContract, SurveyRow } from "../bridge/contract";
import { formatScore } from "../compute/format";
import { boundsOf, Viewport } from "../compute/viewport";
import { Button } from "../controls/Button";
import { Problems, StatusLine } from "../controls/StatusLine";
import { Layer, useMeasured } from "../draw/Plot";
import { usePage } from "../draw/page";
import { clusterColors } from "../draw/palette";
import type { Paint } from "../draw/pen";
import { paintMarks } from "../draw/points";
import { LiveSettings } from "../state/settings";

const RECOVERED = 0.9;

export function surveyApp(bridge: Bridge<SurveyContract>) {
  return <Survey bridge={bridge} settings={new LiveSettings(bridge, () => ({}))} />;
}

function Survey({ bridge, settings }: { bridge: Bridge<SurveyContract>; settings: LiveSettings<object> }) {
  const { methods = [], rows = [] } = bridge.watch("_grid").value ?? {};
  return (
    <>
      <div class="cl-row cl-tool">
        <Button
          label="Draw new samples"
          blockedBy={settings.obstacleToAny("seed")}
          onClick={() => settings.set({ seed: settings.nextSeed("seed", rows[0]?.seed ?? 0) })}
        />
        <span class="cl-note">
          Framed: the true groups were found. Grey points: noise.
          {rows.length > 0 &&
            !methods.includes("DBSCAN") &&
            " Install the sklearn extra for three more methods."}
        </span>
        <StatusLine bridge={bridge} />
      </div>
      <Problems bridge={bridge} />
      <table class="cl-survey">
        <thead>
          <tr>
            <td />
            {methods.map((method) => (
              <th key={method}>{method}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.name}>
              <th>{row.name}</th>
              {methods.map((method, column) => (
                <Cell key={method} {...{ bridge, row, column, method }} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

interface CellProps {
  bridge: Bridge<SurveyContract>;
  row: SurveyRow;
  column: number;
  method: string;
}

function Cell({ bridge, row, column, method }: CellProps) {
  const [page, size] = [usePage(), useSignal({ width: 0, height: 0 })];
  const { labels, colors, score } = row.cells[column];
  const fields = { shape: row.name, seed: row.seed, method };
  const paint = useMemo(
    (): Paint => (pen, area) => {
      const style = { labels, colors: clusterColors(colors, page.isDark.value) };
      const radius = Math.min(1.5, area.height / 70);
      paintMarks(pen, Viewport.fitting(boundsOf(row.x, row.y), area), row, style, () => radius);
    },
    [row, labels, colors, page],
  );
  return (
    <td data-recovered={score >= RECOVERED ? "" : undefined}>
      <Button
        label={`${row.name}, by ${method}`}
        hint={`${row.name}, by ${method}: open it in the explorer`}
        blockedBy={bridge.obstacleTo("open_case", fields)}
        onClick={() => bridge.request("open_case", fields)}
      >
        <div class="cl-area" ref={useMeasured(size)}>
          <Layer paint={paint} size={size} />
        </div>
        <span>{formatScore(score)}</span>
      </Button>
    </td>
  );
}

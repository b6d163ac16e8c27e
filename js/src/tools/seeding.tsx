import { computed, useSignal } from "@preact/signals";
import { extent, max, mean, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { useEffect } from "preact/hooks";
import { formatBrief, formatNumber, formatPercent } from "../compute/format";
import { Slider } from "../controls/fields";
import { BottomAxis } from "../draw/Axes";
import { Plot } from "../draw/Plot";
import { ink } from "../draw/palette";
import { paintMarks } from "../draw/points";
import type { Explorer, PanelProps } from "../state/explorer";
import type { Tool } from "../state/tool";

const POWERS = [0, 0.5, 1, 1.5, 2, 3, 4, 6, 10, 20, Number.POSITIVE_INFINITY];
const NAMES: Record<string, string> = { 0: "random", 2: "k-means++", inf: "farthest-first" };
const [CERTAIN_RADIUS, LARGEST, N_BINS] = [70, 12, 36];

const wire = (power: number) => (Number.isFinite(power) ? power : "inf");
const written = (power: number | "inf") => (power === "inf" ? "∞" : String(power));

/** The power that is being asked for, or else the run's. */
function powerOf({ settings, options }: Explorer): number {
  const power =
    settings.values.value.init_power ??
    options.value.controls.find(({ name }) => name === "init_power")?.value;
  return power === "inf" ? Number.POSITIVE_INFINITY : Number(power);
}

/** Each row's chance of being drawn, with odds of its gap to a power. A row under a centre has none. */
export function chancesOf(gaps: Float32Array, power: number): Float32Array {
  const odds = gaps.map((gap) => (gap === 1 ? 1 : gap && gap ** power));
  const total = sum(odds) || 1;
  return odds.map((each) => each / total);
}

/** Radii of discs whose areas are in proportion to the chances. All shrink alike if one would be too large. */
export function radiiOf(chances: Float32Array): Float32Array {
  const scale = Math.min(CERTAIN_RADIUS, LARGEST / Math.sqrt(max(chances) || 1));
  return chances.map((chance) => scale * Math.sqrt(chance));
}

/** Seeding pick by pick, with each row sized by its chance of being next. */
export function seedingTool(explorer: Explorer): Tool {
  const { scatter, playback, settings } = explorer;
  const chances = computed(() => {
    const [seeding, nRows] = [explorer.bridge.watch("_seeding").value, scatter.points.value.x.length];
    const step = Math.floor(playback.position.value);
    if (!seeding || seeding.run !== explorer.trace.value?.run || (step + 1) * nRows >= seeding.gaps.length)
      return null;
    return chancesOf(seeding.gaps.subarray(step * nRows, (step + 1) * nRows), powerOf(explorer));
  });

  return {
    layers: (own) => ({
      cells: (pen, size) => chances.value || own.cells(pen, size),
      points(pen, size) {
        const odds = chances.value;
        if (!odds) return own.points(pen, size);
        const [viewport, points, radii] = [scatter.viewport.value, scatter.points.value, radiiOf(odds)];
        const labels = new Uint8Array(odds.length);
        paintMarks(pen, viewport, points, { labels, colors: ["#8a63d2"] }, (row) => radii[row], 0.6);
        // A row with no chance has no disc, and must still be seen.
        const dots = { labels, colors: [ink(explorer.page.isDark.value)] };
        paintMarks(pen, viewport, points, dots, (row) => (odds[row] ? 1 : 2.8), 0.7);
      },
    }),

    replaces: { silhouette: () => <RestartCosts explorer={explorer} /> },

    Controls() {
      useEffect(() => {
        playback.restAt(0);
        return () => playback.restAt(Number.POSITIVE_INFINITY);
      }, []);
      const [power, odds] = [powerOf(explorer), chances.value];
      const draws = explorer.bridge.watch("_seeding").value?.isTextbook
        ? "picked next"
        : "drawn as a candidate";
      const best = max(odds ?? []) ?? 0;
      return (
        <>
          <Slider
            label="Power a"
            hint="The next centre is drawn with odds of D(x) to the power a"
            max={POWERS.length - 1}
            value={POWERS.findIndex((each) => each >= power)}
            text={written(wire(power))}
            blockedBy={settings.obstacleToAny("init_power")}
            onChange={(at, gesture) => settings.set({ init_power: wire(POWERS[at]) }, gesture)}
          />
          <p>
            {odds
              ? `A disc's area is its row's chance of being ${draws}: at most ${formatBrief(100 * best)}%.`
              : "Every centre is picked. Go to the first step to see the chances."}
          </p>
        </>
      );
    },
  };
}

function RestartCosts({ explorer }: PanelProps) {
  const size = useSignal({ width: 0, height: 0 });
  const [{ width, height }, rows] = [size.value, explorer.inSpace("_restarts").value?.rows ?? []];
  const [low = 0, high = 1] = extent(rows.flatMap(([, costs]) => [...costs]));
  const room = 0.03 * Math.max(high - low, 0.1 * high) || 1;
  const x = scaleLinear([low - room, high + room], [0, width]);
  const [band, binWidth] = [height / rows.length, width / N_BINS];
  return (
    <Plot
      name="restarts"
      title="Final costs"
      note={rows.length ? `${rows[0][1].length} restarts each, not refined` : undefined}
      size={size}
      margin={{ top: 4, right: 16, bottom: 34, left: 16 }}
      message={rows.length ? null : "Restarting…"}
    >
      {rows.length > 0 && (
        <BottomAxis top={height} length={width} label="Cost" domain={x.domain() as [number, number]} />
      )}
      {rows.map(([power, costs], row) => {
        const counts = new Array<number>(N_BINS).fill(0);
        for (const cost of costs) counts[Math.floor(x(cost) / binWidth)]++;
        const share = costs.filter((cost) => cost <= 1.01 * low).length / costs.length;
        const barHeight = (count: number) => count && Math.max(1.5, ((band - 12) * count) / costs.length);
        return (
          <g key={power} class="cl-axis" transform={`translate(0 ${(row + 1) * band})`}>
            <line x2={width} />
            {counts.map((count, bin) => (
              <rect
                key={bin}
                class={power === wire(powerOf(explorer)) ? "cl-bar cl-chosen" : "cl-bar"}
                x={bin * binWidth}
                y={-barHeight(count)}
                width={Math.max(1, binWidth - 1)}
                height={barHeight(count)}
              />
            ))}
            <text class="cl-callout" x={width} y={15 - band} text-anchor="end" font-weight={600}>
              a = {written(power)}
              {NAMES[power] && `: ${NAMES[power]}`}
            </text>
            <text class="cl-callout" x={width} y={15 - band} dy="1.3em" text-anchor="end">
              {formatPercent(share)} reach the best; mean {formatNumber(mean(costs) ?? 0)}
            </text>
          </g>
        );
      })}
    </Plot>
  );
}

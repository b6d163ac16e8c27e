import { useSignal } from "@preact/signals";
import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { Sweep as SweepSnapshot } from "../bridge/contract";
import { formatBrief, formatCount, formatNumber, formatScore, plural } from "../compute/format";
import { onKeys } from "../draw/gestures";
import { Plot } from "../draw/Plot";
import type { PanelProps } from "../state/explorer";

const MEASURES = [
  { key: "inertia", name: "Cost", hint: "Summed squared distance to the centres. Look for an elbow." },
  {
    key: "silhouette",
    name: "Silhouette",
    hint: "How much nearer rows are to their own cluster. Higher is better.",
  },
  {
    key: "gap",
    name: "Gap",
    hint: "How far the cost is below that of noise. Look for where it stops rising.",
  },
  {
    key: "stability",
    name: "Stability",
    hint: "Agreement between clusterings of resampled rows. Higher is better.",
  },
] as const;
const NARROWEST_RANGE = 0.3;
const MARGIN = { top: 2, right: 36, bottom: 28, left: 62 };
const [BAND_PADDING, LABEL_WIDTH] = [7, 16];

/** Four measures over one axis of k, so that a column reads as the case for that k. */
export function Sweep({ explorer }: PanelProps) {
  const size = useSignal({ width: 0, height: 0 });
  const [sweep, { width, height }] = [explorer.sweep.value, size.value];
  const current = explorer.cut.pending.value ?? explorer.count.value;
  const column = width / (sweep?.counts.length ?? 1);
  const band = height / MEASURES.length;
  const labelEvery = column >= LABEL_WIDTH ? 1 : 5;
  const blockedBy = explorer.countObstacle.value;
  return (
    <Plot
      name="sweep"
      title="Choosing k"
      note={sweep?.sampleSize ? `k-means on a sample of ${formatCount(sweep.sampleSize)}` : "by k-means"}
      size={size}
      margin={MARGIN}
      message={sweep ? null : "Trying each k…"}
      footer={<p class="cl-verdict">{sweep?.verdict}</p>}
    >
      {sweep && (
        <>
          {sweep.counts.map((count, index) => {
            const take = () => blockedBy || explorer.settings.set({ n_clusters: count });
            return (
              // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
              <g
                key={count}
                class="cl-k"
                role="button"
                tabindex={0}
                aria-label={`Use ${plural(count, "cluster")}`}
                aria-pressed={count === current}
                aria-disabled={blockedBy ? true : undefined}
                data-candidate={sweep.candidates.includes(count) ? "" : undefined}
                transform={`translate(${index * column} 0)`}
                onClick={take}
                onKeyDown={onKeys({ Enter: take, " ": take })}
              >
                <title>{[describeColumn(sweep, index), blockedBy || []].flat().join("\n")}</title>
                <rect width={column} height={height + 16} rx={2} />
                {count % labelEvery === 0 && (
                  <text x={column / 2} y={height + 12}>
                    {count}
                  </text>
                )}
              </g>
            );
          })}
          {MEASURES.map((measure, row) => (
            <g key={measure.key} transform={`translate(0 ${row * band})`}>
              <Band measure={measure} sweep={sweep} column={column} height={band} />
            </g>
          ))}
          <g class="cl-axis">
            <text class="cl-axis-label" x={width / 2} y={height + 26} text-anchor="middle">
              Number of clusters
            </text>
          </g>
        </>
      )}
    </Plot>
  );
}

interface BandProps {
  measure: (typeof MEASURES)[number];
  sweep: SweepSnapshot;
  column: number;
  height: number;
}

function Band({ measure, sweep, column, height }: BandProps) {
  const values = sweep[measure.key];
  const width = column * values.length;
  const [low, high] = extent(values, (value) => value);
  // A score that hardly changes should look flat, and not be stretched into peaks.
  const room = measure.key === "inertia" ? 0 : Math.max(0, NARROWEST_RANGE - ((high ?? 1) - (low ?? 0))) / 2;
  const y = scaleLinear([(low ?? 0) - room, (high ?? 1) + room], [height - BAND_PADDING, BAND_PADDING]);
  const points = values.flatMap((value, index) =>
    value === null ? [] : [{ count: sweep.counts[index], x: (index + 0.5) * column, y: y(value) }],
  );
  return (
    <>
      <g class="cl-axis">
        <line y1={height} y2={height} x2={width} />
        <text class="cl-axis-label" x={-MARGIN.left + 4} y={height / 2 + 3.5}>
          <title>{measure.hint}</title>
          {measure.name}
        </text>
        {[...new Set(y(low ?? 0) - y(high ?? 0) < 9 ? [high] : [low, high])].map(
          (end) =>
            end !== undefined && (
              <text key={end} x={width + 3} y={y(end) + 3} font-size={9}>
                {measure.key === "inertia" ? formatBrief(end) : formatScore(end)}
              </text>
            ),
        )}
      </g>
      <g class="cl-series">
        <polyline points={points.map(({ x, y }) => `${x},${y}`).join(" ")} />
        {points.map(({ count, x, y }) =>
          sweep.candidates.includes(count) ? (
            <circle key={count} class="cl-candidate" cx={x} cy={y} r={3.2} />
          ) : (
            <circle key={count} cx={x} cy={y} r={Math.min(1.8, column / 5)} />
          ),
        )}
      </g>
    </>
  );
}

function describeColumn(sweep: SweepSnapshot, index: number): string {
  const lines = MEASURES.map(({ key, name }) => {
    const value = sweep[key][index];
    return `${name}: ${value !== null ? formatNumber(value) : sweep.complete ? "undefined" : "not yet known"}`;
  });
  return [plural(sweep.counts[index], "cluster"), ...lines].join("\n");
}

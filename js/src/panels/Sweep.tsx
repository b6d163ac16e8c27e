import { useSignal } from "@preact/signals";
import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import type { Sweep as SweepSnapshot } from "../bridge/contract";
import { type Column, columnsOf, countScale, labelled } from "../compute/columns";
import { formatBrief, formatCount, formatNumber, formatScore, plural } from "../compute/format";
import { type Measure, measuresOf } from "../compute/measures";
import type { Size } from "../compute/viewport";
import { onKeys } from "../draw/gestures";
import { Plot } from "../draw/Plot";
import type { PanelProps } from "../state/explorer";

const NARROWEST_RANGE = 0.3;
const MARGIN = { top: 2, right: 36, bottom: 28, left: 62 };
const [BAND_PADDING, DIGIT_WIDTH, NARROWEST_MARK] = [7, 6.2, 8];
const ROUND_COUNTS = [1, 10, 100, 50, 20, 5, 150, 200, 30, 40, 75, 15];

/** The measures over one axis of k, so that a column reads as the case for that k. */
export function Sweep({ explorer }: PanelProps) {
  const size = useSignal({ width: 0, height: 0 });
  const sweep = explorer.sweep.value;
  const sampled = sweep?.sampleSize ? `, on a sample of ${formatCount(sweep.sampleSize)}` : "";
  return (
    <Plot
      name="sweep"
      title="Choosing k"
      note={sweep ? `by ${sweep.method}${sampled}` : undefined}
      size={size}
      margin={MARGIN}
      message={sweep ? null : explorer.awaiting("Trying each k…")}
      footer={<p class="cl-verdict">{sweep?.verdict}</p>}
    >
      {sweep && <Chart explorer={explorer} sweep={sweep} size={size.value} />}
    </Plot>
  );
}

function Chart({ explorer, sweep, size }: PanelProps & { sweep: SweepSnapshot; size: Size }) {
  const [{ width, height }, { counts, candidates }] = [size, sweep];
  const current = explorer.cut.pending.value ?? explorer.count.value;
  const [measures, last] = [measuresOf(sweep), counts[counts.length - 1]];
  const [x, band] = [countScale(last, width), height / measures.length];
  const marked = [current, ...candidates].filter((count) => count >= 1 && count <= last);
  const labels = labelled(
    [...marked, ...ROUND_COUNTS.filter((count) => count <= last), ...counts],
    x,
    DIGIT_WIDTH,
  );
  const markWidth = Math.max(NARROWEST_MARK, x(current + 0.5) - x(current - 0.5));
  // Counts crowd around a candidate, so it is widened and lies over them.
  const isCrowded = (column: Column) => candidates.includes(column.count) && column.width < NARROWEST_MARK;
  const columns = columnsOf(counts, width).sort((a, b) => Number(isCrowded(a)) - Number(isCrowded(b)));
  return (
    <>
      {marked.includes(current) && (
        <rect
          class="cl-k-shown"
          x={x(current) - markWidth / 2}
          width={markWidth}
          height={height + 16}
          rx={2}
        />
      )}
      {columns.map((column) => {
        const { count, middle } = column;
        const blockedBy = explorer.countObstacle.value || explorer.settings.obstacleTo({ n_clusters: count });
        const take = () => blockedBy || explorer.settings.set({ n_clusters: count });
        const [left, span] = isCrowded(column)
          ? [middle - NARROWEST_MARK / 2, NARROWEST_MARK]
          : [column.left, column.width];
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
            data-candidate={candidates.includes(count) ? "" : undefined}
            onClick={take}
            onKeyDown={onKeys({ Enter: take, " ": take })}
          >
            <title>{[describeColumn(sweep, measures, count), blockedBy || []].flat().join("\n")}</title>
            <rect x={left} width={span} height={height + 16} rx={2} />
          </g>
        );
      })}
      {labels.map((count) => (
        <text
          key={count}
          class="cl-k-label"
          data-marked={marked.includes(count) ? "" : undefined}
          x={x(count)}
          y={height + 12}
        >
          {count}
        </text>
      ))}
      {measures.map((measure, row) => (
        <g key={measure.name} transform={`translate(0 ${row * band})`}>
          <Band measure={measure} sweep={sweep} x={x} size={{ width, height: band }} />
        </g>
      ))}
      <g class="cl-axis">
        <text class="cl-axis-label" x={width / 2} y={height + 26} text-anchor="middle">
          Number of clusters
        </text>
      </g>
    </>
  );
}

interface BandProps {
  measure: Measure;
  sweep: SweepSnapshot;
  x: (count: number) => number;
  size: Size;
}

function Band({ measure, sweep, x, size: { width, height } }: BandProps) {
  const { values, isScore } = measure;
  const [low, high] = extent(values, (value) => value);
  // A score that hardly changes should look flat, and not be stretched into peaks.
  const room = isScore ? Math.max(0, NARROWEST_RANGE - ((high ?? 1) - (low ?? 0))) / 2 : 0;
  const y = scaleLinear([(low ?? 0) - room, (high ?? 1) + room], [height - BAND_PADDING, BAND_PADDING]);
  const points = values.flatMap((value, index) =>
    value === null ? [] : [{ count: sweep.counts[index], x: x(sweep.counts[index]), y: y(value) }],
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
                {isScore ? formatScore(end) : formatBrief(end)}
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
            <circle key={count} cx={x} cy={y} r={Math.min(1.8, width / values.length / 7)} />
          ),
        )}
      </g>
    </>
  );
}

function describeColumn(sweep: SweepSnapshot, measures: Measure[], count: number): string {
  const lines = measures.map(({ name, values }) => {
    const value = values[sweep.counts.indexOf(count)];
    return `${name}: ${value !== null ? formatNumber(value) : sweep.complete ? "undefined" : "not yet known"}`;
  });
  return [plural(count, "cluster"), ...lines].join("\n");
}

import { useSignal } from "@preact/signals";
import { extent, quantile } from "d3-array";
import { scaleLinear, scaleLog } from "d3-scale";
import type { Paths } from "../../bridge/contract";
import { BottomAxis, LeftAxis } from "../../draw/Axes";
import { Clipped, Plot } from "../../draw/Plot";
import type { Lab } from "../../state/lab";

interface PathPlotProps {
  lab: Lab;
  name: string;
  title: string;
  label: string;
  note?: string;
  series: Paths["cost"] | undefined;
  isLog: boolean;
  /** A dashed line: a level, or the slope that the theory gives. */
  guide: { level: number; text: string } | "root-n" | null;
  /** Why there is nothing to draw, if that is so. */
  emptyBecause: string;
}

/** A measure against the sample size: every path, their middle 80%, and their median. */
export function PathPlot({ lab, series, isLog, guide, label, emptyBecause, ...frame }: PathPlotProps) {
  const size = useSignal({ width: 0, height: 0 });
  const [{ width, height }, sizes] = [size.value, lab.paths.value?.sizes ?? []];
  const isDrawn = (value: number | null | undefined): value is number =>
    value != null && (!isLog || value > 0);
  const [low, high] = extent((series ?? []).flat().filter(isDrawn));
  if (!series || low === undefined || high === undefined) {
    return <Plot {...frame} size={size} message={series ? emptyBecause : "Growing samples…"} />;
  }

  const level = typeof guide === "object" && guide ? guide.level : low;
  const [bottom, top] = [Math.min(low, level), Math.max(high, level)];
  const room = 0.05 * (top - bottom) || 1;
  const x = scaleLog([sizes[0] / 1.15, sizes[sizes.length - 1] * 1.15], [0, width]);
  const y = isLog
    ? scaleLog([bottom / 1.3, top * 1.3], [height, 0])
    : scaleLinear([bottom - room, top + room], [height, 0]);
  const pointsOf = (values: (number | null | undefined)[]) =>
    values.flatMap((value, at) => (isDrawn(value) ? [`${x(sizes[at])},${y(value)}`] : []));
  const [lower, median, upper] = [0.1, 0.5, 0.9].map((share) =>
    sizes.map((_, at) => quantile(series, share, (path) => path[at])),
  );
  // The slope is drawn through the median's middle, and raised clear of the band.
  const middle = sizes.length >> 1;
  const guideAt = (n: number) =>
    guide === "root-n" ? 1.4 * (upper[middle] || high) * Math.sqrt(sizes[middle] / n) : level;
  const [first, last] = x.domain();

  return (
    <Plot {...frame} size={size}>
      <BottomAxis top={height} length={width} label="Sample size n" domain={[first, last]} isLog />
      <LeftAxis length={height} label={label} domain={y.domain() as [number, number]} isLog={isLog} />
      <Clipped size={size.value}>
        <g class="cl-paths">
          <polygon points={[...pointsOf(lower), ...pointsOf(upper).reverse()].join(" ")} />
          {series.map((path, index) => (
            <polyline
              key={index}
              class={index ? undefined : "cl-shown-path"}
              points={pointsOf(path).join(" ")}
            />
          ))}
          <polyline class="cl-median" points={pointsOf(median).join(" ")} />
        </g>
        {guide && (
          <>
            <line class="cl-guide" x2={width} y1={y(guideAt(first))} y2={y(guideAt(last))} />
            <text
              class="cl-callout"
              x={width - 4}
              y={Math.max(11, y(guideAt(last / 6)) - 12)}
              text-anchor="end"
            >
              {guide === "root-n" ? "∝ 1/√n" : guide.text}
            </text>
          </>
        )}
        <Playhead lab={lab} x={x} height={height} />
      </Clipped>
    </Plot>
  );
}

function Playhead({ lab, x, height }: { lab: Lab; x: (size: number) => number; height: number }) {
  const left = x(lab.moment.value?.size ?? 1);
  return <line class="cl-playhead cl-screen-only" x1={left} x2={left} y2={height} />;
}

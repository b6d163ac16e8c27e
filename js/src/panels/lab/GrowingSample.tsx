import { computed, signal } from "@preact/signals";
import { quantileSorted } from "d3-array";
import { useMemo } from "preact/hooks";
import { formatBrief, formatCount } from "../../compute/format";
import { nearestLabels } from "../../compute/labels";
import { histogram, jitter, STRIP_MIDDLE, stripViewport } from "../../compute/strip";
import { NO_ZOOM, type Size, Viewport } from "../../compute/viewport";
import { PlaneAxes } from "../../draw/Axes";
import { CenterMark } from "../../draw/CenterMark";
import { paintHistogram } from "../../draw/histogram";
import { Clipped, Plot } from "../../draw/Plot";
import { forestColors } from "../../draw/palette";
import type { Paint } from "../../draw/pen";
import { paintMarks, ROUND_MARKS } from "../../draw/points";
import type { Lab, LabProps } from "../../state/lab";

const BIN_WIDTH = 12;
const EDGE = 10;

/** The ends of the bulk of some values, so that a heavy tail does not squash the picture. */
function bulkOf(values: Float32Array): [number, number] {
  const sorted = Array.from(values.slice().sort());
  const [low, high] = [0.05, 0.95].map((level) => quantileSorted(sorted, level) ?? 0);
  const reach = 0.6 * (high - low) || Number.POSITIVE_INFINITY;
  return [Math.max(sorted[0], low - reach), Math.min(sorted[sorted.length - 1], high + reach)];
}

class SampleScene {
  readonly size = signal<Size>({ width: 0, height: 0 });
  readonly isStrip = computed(() => this.lab.sample.value?.kind === "strip");

  readonly viewport = computed(() => {
    const sample = this.lab.sample.value;
    const [left, right] = sample ? bulkOf(sample.x) : [0, 1];
    const [low, high] = sample ? bulkOf(sample.y) : [0, 1];
    const fit = this.isStrip.value ? stripViewport : Viewport.fitting;
    return fit({ left, right, low, high }, this.size.value, NO_ZOOM);
  });

  readonly colors = computed(() => forestColors(this.lab.page.isDark.value));

  readonly drawn = computed(() => {
    const [sample, moment] = [this.lab.sample.value, this.lab.moment.value];
    if (!sample || !moment) return null;
    const [x, y] = [sample.x.subarray(0, moment.size), sample.y.subarray(0, moment.size)];
    // In a projection the nearest centre on screen may not be the nearest, so rows stay uncoloured.
    const labels =
      sample.kind === "projection" ? new Uint8Array(x.length).fill(255) : nearestLabels(x, y, moment.centers);
    const { width } = this.size.value;
    const [from, to] = [0, width].map((left) => this.viewport.value.fromPixels([left, 0])[0]);
    const bins = this.isStrip.value ? histogram(x, labels, from, to, Math.ceil(width / BIN_WIDTH)) : null;
    return { x, y, labels, bins };
  });

  readonly layers: Paint[] = [
    (pen, size) => {
      const [drawn, colors] = [this.drawn.value, this.colors.value];
      if (!drawn) return;
      const x = drawn.x.subarray(0, ROUND_MARKS);
      const points = { x, y: drawn.bins ? jitter(x.length) : drawn.y };
      paintMarks(pen, this.viewport.value, points, { labels: drawn.labels, colors }, undefined, 0.55);
      if (drawn.bins) paintHistogram(pen, size, drawn.bins, colors);
    },
  ];

  constructor(readonly lab: Lab) {}
}

export function GrowingSample({ lab }: LabProps) {
  const scene = useMemo(() => new SampleScene(lab), [lab]);
  const [sample, moment, viewport] = [lab.sample.value, lab.moment.value, scene.viewport.value];
  const { width, height } = viewport.size;
  const place = (x: number, y: number) => viewport.toPixels(x, scene.isStrip.value ? STRIP_MIDDLE : y);
  const shown = moment && moment.size > ROUND_MARKS ? `, ${formatCount(ROUND_MARKS)} drawn` : "";
  return (
    <Plot
      name="scatter"
      title="One growing sample"
      note={moment ? `n = ${formatCount(moment.size)}${shown}` : undefined}
      size={scene.size}
      layers={scene.layers}
      message={sample ? null : "Finding the population's optimum…"}
      footer={
        <p class="cl-legend cl-note">
          Rings: this sample's best centres.{" "}
          {sample?.optimum ? `${scene.isStrip.value ? "Dashed lines" : "Crosses"}: the population's.` : ""} In
          the other plots this path is the thin plain line, beside all paths' median and middle 80%.
        </p>
      }
    >
      {sample && moment && (
        <>
          <PlaneAxes viewport={viewport} axes={sample.axes} tallestBin={scene.drawn.value?.bins?.tallest} />
          <Clipped size={viewport.size}>
            {sample.optimum?.map((center, index) => {
              const [x, y] = place(...center);
              return scene.isStrip.value ? (
                <path key={index} class="cl-guide" data-optimum d={`M${x} 0V${height}`} />
              ) : (
                <path key={index} class="cl-line" data-optimum d={`M${x - 18} ${y}h36M${x} ${y - 18}v36`} />
              );
            })}
            {moment.centers.map((center, index) => {
              const [x, y] = place(...center);
              const left = Math.max(EDGE, Math.min(width - EDGE, x));
              const top = Math.max(EDGE, Math.min(height - EDGE, y));
              const value = formatBrief(sample.axes[0].offset + sample.axes[0].factor * center[0]);
              return (
                <g key={index}>
                  <CenterMark x={left} y={top} color={scene.colors.value[index]} number={index} />
                  {(x < 0 || x > width) && (
                    <text
                      class="cl-callout"
                      x={x < 0 ? 2 : width - 2}
                      y={top + 26}
                      text-anchor={x < 0 ? "start" : "end"}
                    >
                      {x < 0 ? `← at ${value}` : `at ${value} →`}
                    </text>
                  )}
                </g>
              );
            })}
          </Clipped>
        </>
      )}
    </Plot>
  );
}

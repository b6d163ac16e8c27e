import { computed, signal } from "@preact/signals";
import { scaleLinear } from "d3-scale";
import { useMemo } from "preact/hooks";
import { barsBetween, sliceBars, sortBars } from "../compute/bars";
import { formatScore } from "../compute/format";
import type { Size } from "../compute/viewport";
import { BottomAxis } from "../draw/Axes";
import { paintBars } from "../draw/bars";
import { followDrag, onKeys, pointOf } from "../draw/gestures";
import { Plot } from "../draw/Plot";
import { clusterColors } from "../draw/palette";
import type { Paint } from "../draw/pen";
import type { Explorer, PanelProps } from "../state/explorer";

const HELP =
  "Drag up or down to select bars, or click to select a cluster. " +
  "The arrow keys move the brush, with Shift they extend it, and Escape clears it.";
const MARGIN = { top: 4, right: 34, bottom: 34, left: 36 };
const AXIS_ENDS = [0.1, 0.3, 0.6];
const KEY_BRUSH = 0.05;
const LABEL_HEIGHT = 9;

export class BarScene {
  readonly size = signal<Size>({ width: 0, height: 0 });
  /** The brush's two ends, as shares of the height, and the bars that it was drawn over. */
  readonly #brush = signal<{ ends: [number, number]; over: unknown } | null>(null);

  /** Null while the silhouette is undefined, as it is for one cluster. */
  readonly measured = computed(() => {
    const silhouettes = this.explorer.silhouettes.value;
    return silhouettes?.mean === null ? null : silhouettes;
  });

  /** The bars are of the result, whichever step the scatter shows. */
  readonly isAheadOfPlayhead = computed(() => {
    const { step, last } = this.explorer.playback;
    return step.value < last.value;
  });

  readonly bars = computed(() => {
    const measured = this.measured.value;
    return measured && sortBars(measured.values, measured.labels, measured.colors.length);
  });

  readonly #sliced = computed(() => {
    const [measured, bars] = [this.measured.value, this.bars.value];
    return measured && bars && sliceBars(bars, measured.values.length, this.size.value.height);
  });

  readonly brush = computed(() => {
    const { mask, source } = this.explorer.selection;
    const brush = this.#brush.value;
    return mask.value && source.value === "bars" && brush?.over === this.bars.value ? brush.ends : null;
  });

  readonly x = computed(() => {
    const [measured, bars] = [this.measured.value, this.bars.value];
    const worst = bars?.groups.map(
      ({ stop }) => (measured?.values[bars.order[stop - 1]] ?? 0) / (measured?.steps ?? 1),
    );
    const best = bars?.groups.map(
      ({ start }) => (measured?.values[bars.order[start]] ?? 0) / (measured?.steps ?? 1),
    );
    // Text and other wide data score near 0, where bars on the full scale would vanish.
    const top = AXIS_ENDS.find((end) => Math.max(...(best ?? [1])) < end) ?? 1;
    const bottom = Math.floor(Math.min(-0.1 * top, ...(worst ?? [])) * (10 / top)) / (10 / top);
    return scaleLinear([bottom, top], [0, this.size.value.width]);
  });

  readonly layers: Paint[] = [
    (pen, { height }) => {
      const [measured, sliced, x] = [this.measured.value, this.#sliced.value, this.x.value];
      if (!measured || !sliced) return;
      const groups = this.explorer.groups.value;
      const slots = (groups?.run === measured.run ? groups : measured).colors;
      paintBars(
        pen,
        {
          ...sliced,
          zero: x(0),
          endOf: (row) => x(measured.values[row] / measured.steps),
          colors: clusterColors(slots, this.explorer.page.isDark.value),
          selected: this.explorer.selection.mask.value,
        },
        height,
      );
    },
  ];

  constructor(readonly explorer: Explorer) {}

  /** Select the bars between two heights. Python hears of it once it is final. */
  brushTo(ends: [number, number], { adds = false, isFinal = true } = {}): void {
    const [measured, bars] = [this.measured.peek(), this.bars.peek()];
    if (!measured || !bars) return;
    const stretches = barsBetween(bars, Math.min(...ends), Math.max(...ends));
    const mask = new Uint8Array(measured.values.length);
    for (const { from, to } of stretches) for (let rank = from; rank < to; rank++) mask[bars.order[rank]] = 1;
    const valueAt = (rank: number) => measured.values[bars.order[rank]] / measured.steps;
    const ranges = stretches.map(({ cluster, from, to }): [number, number, number] => [
      cluster,
      to === bars.groups[cluster].stop ? -1 : valueAt(to - 1),
      from === bars.groups[cluster].start ? 1 : valueAt(from),
    ]);
    this.#brush.value = { ends, over: bars };
    if (isFinal) this.explorer.selection.select(mask, { kind: "bars", run: measured.run, ranges }, adds);
    else this.explorer.selection.preview(mask, "bars", adds);
  }

  /** A height between clusters clears the selection. */
  selectClusterAt(height: number, adds: boolean): void {
    const group = this.bars.peek()?.groups.find(({ top, bottom }) => top <= height && height <= bottom);
    if (group) this.brushTo([group.top + 1e-9, group.bottom - 1e-9], { adds });
    else if (!adds) this.explorer.selection.clear();
  }
}

export function Silhouettes({ explorer }: PanelProps) {
  const scene = useMemo(() => new BarScene(explorer), [explorer]);
  const [silhouettes, measured, bars] = [explorer.silhouettes.value, scene.measured.value, scene.bars.value];
  const [{ width, height }, x] = [scene.size.value, scene.x.value];
  const error = measured?.error ? ` ± ${measured.error.toPrecision(1)}, estimated` : "";
  const hasNoise = bars && bars.groups.at(-1)?.stop !== measured?.values.length;
  const mean = measured?.mean ?? 0;
  const when = scene.isAheadOfPlayhead.value ? "of the last step, " : "";
  const note = `${when}mean ${Math.abs(mean) < 0.1 ? mean.toFixed(3) : formatScore(mean)}${error}${hasNoise ? ", without noise" : ""}`;
  const isStranded = silhouettes && explorer.isOutdated(silhouettes.run) && explorer.isHalted.value;
  return (
    <Plot
      name="silhouette"
      title="Silhouettes"
      note={isStranded ? "of earlier clusters" : measured ? note : undefined}
      help={HELP}
      size={scene.size}
      margin={MARGIN}
      layers={scene.layers}
      events={eventsOf(scene)}
      isStale={silhouettes !== null && explorer.isOutdated(silhouettes.run)}
      message={
        silhouettes
          ? !measured
            ? "Silhouettes need at least two clusters."
            : null
          : explorer.awaiting("Measuring…")
      }
      legend={() =>
        measured?.colors.map((_, cluster) => ({
          color: explorer.colorOf(cluster),
          text: explorer.nameOf(cluster),
        })) ?? []
      }
    >
      {measured && bars && (
        <>
          <BottomAxis
            top={height}
            length={width}
            label="Silhouette"
            domain={x.domain() as [number, number]}
          />
          <g class="cl-axis">
            <line x1={x(0)} x2={x(0)} y2={height} />
            <text
              class="cl-axis-label"
              text-anchor="middle"
              transform={`translate(-24 ${height / 2}) rotate(-90)`}
            >
              Rows by cluster
            </text>
            {bars.groups
              .filter(({ top, bottom }) => (bottom - top) * height > LABEL_HEIGHT || bars.groups.length < 7)
              .map(({ cluster, top, bottom }) => (
                <g
                  key={cluster}
                  transform={`translate(0 ${((top + bottom) / 2) * height + 3.5})`}
                  text-anchor="end"
                >
                  <text x={-3}>{cluster}</text>
                  <text x={width + MARGIN.right - 3}>{formatScore(measured.clusterMeans[cluster])}</text>
                </g>
              ))}
          </g>
          <line class="cl-guide" x1={x(mean)} x2={x(mean)} y2={height} />
          <Brush scene={scene} />
        </>
      )}
    </Plot>
  );
}

function Brush({ scene }: { scene: BarScene }) {
  const [ends, { width, height }] = [scene.brush.value, scene.size.value];
  if (!ends) return null;
  const [top, bottom] = [Math.min(...ends) * height, Math.max(...ends) * height];
  return <rect class="cl-brush cl-screen-only" width={width} y={top} height={bottom - top} />;
}

function eventsOf(scene: BarScene) {
  const clamp = (share: number) => Math.max(0, Math.min(1, share));
  const shareOf = ([, y]: [number, number]) => clamp(y / scene.size.peek().height);
  const nudge = (change: number) => (event: KeyboardEvent) => {
    const ends = scene.brush.peek();
    if (!ends) scene.brushTo(change > 0 ? [0, KEY_BRUSH] : [1, 1 - KEY_BRUSH]);
    else scene.brushTo([event.shiftKey ? ends[0] : clamp(ends[0] + change), clamp(ends[1] + change)]);
  };
  return {
    onPointerDown(down: PointerEvent) {
      if (down.button !== 0) return;
      const [start, adds] = [shareOf(pointOf(down)), down.shiftKey];
      followDrag(down, {
        move: (point) => scene.brushTo([start, shareOf(point)], { adds, isFinal: false }),
        end: (point) => scene.brushTo([start, shareOf(point)], { adds }),
        click: () => scene.selectClusterAt(start, adds),
      });
    },
    onKeyDown: onKeys({
      ArrowUp: nudge(-KEY_BRUSH),
      ArrowDown: nudge(KEY_BRUSH),
    }),
  };
}

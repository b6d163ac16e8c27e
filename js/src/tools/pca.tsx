import { computed, type Signal, signal, useSignal } from "@preact/signals";
import { range } from "d3-array";
import type { Axis } from "../bridge/contract";
import { formatPercent } from "../compute/format";
import type { Point } from "../compute/polygon";
import { ease } from "../compute/replay";
import { bestAngle, directionOf, lineAngle, shareAlong, spreadOf } from "../compute/spread";
import { boundsOf, type Size, Viewport } from "../compute/viewport";
import { Button } from "../controls/Button";
import { Slider } from "../controls/fields";
import { BottomAxis, LeftAxis, PlaneAxes } from "../draw/Axes";
import { followDrag, onKeys, pointOf } from "../draw/gestures";
import { Clipped, Plot } from "../draw/Plot";
import { clusterColor, neutral } from "../draw/palette";
import { type Paint, polyline } from "../draw/pen";
import { paintMarks } from "../draw/points";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

const GLIDE_MS = 600;
const KEY_TURN = 5;

class HandPca {
  readonly size = signal<Size>({ width: 0, height: 0 });
  /** How far the cloud has been centred and projected, each from 0 to 1. */
  readonly centring = signal(0);
  readonly projecting = signal(0);
  readonly angle = signal(0);

  /** The scatter's coordinates, which are centred already. */
  readonly cloud = computed(() => this.explorer.scatter.points.value);
  readonly spread = computed(() => spreadOf(this.cloud.value.x, this.cloud.value.y));
  readonly plane = computed(() => {
    const plane = this.explorer.bridge.watch("_pca_plane").value;
    return plane?.plane === this.explorer.projection.value?.plane ? plane : null;
  });
  readonly axes = computed(
    () =>
      this.explorer.projection.value?.axes.map((axis) => ({ ...axis, offset: 0, ticks: null })) as [
        Axis,
        Axis,
      ],
  );

  /** Where the cloud's mean is drawn, on axes whose zero is at 0. */
  readonly mean = computed(() => {
    const axes = this.explorer.projection.value?.axes ?? [];
    return axes.map(({ offset, factor }) => ((1 - this.centring.value) * offset) / factor) as Point;
  });

  readonly viewport = computed(() => {
    const [{ x, y }, [right, up]] = [this.cloud.value, this.mean.value];
    const reach = Math.max(...x.map((at, row) => Math.hypot(at, y[row])));
    const corners = boundsOf([0, right - reach, right + reach], [0, up - reach, up + reach]);
    return Viewport.fitting(corners, this.size.value);
  });

  readonly layers: Paint[] = [
    (pen) => {
      const [{ x, y }, [right, up], viewport] = [this.cloud.value, this.mean.value, this.viewport.value];
      const [[cos, sin], t] = [directionOf(this.angle.value), this.projecting.value];
      const feet = x.map((at, row) => at * cos + y[row] * sin);
      const drawn = {
        x: x.map((at, row) => right + at + t * (feet[row] * cos - at)),
        y: y.map((at, row) => up + at + t * (feet[row] * sin - at)),
      };
      const isDark = this.explorer.page.isDark.value;
      if (this.centring.value === 1) {
        Object.assign(pen, { strokeStyle: neutral(isDark), lineWidth: 1, globalAlpha: 0.5 - 0.3 * t });
        pen.beginPath();
        feet.forEach((foot, row) => {
          polyline(pen, [viewport.toPixels(x[row], y[row]), viewport.toPixels(foot * cos, foot * sin)]);
        });
        pen.stroke();
      }
      const style = { labels: new Uint8Array(x.length), colors: [clusterColor(0, isDark)] };
      paintMarks(pen, viewport, drawn, style);
    },
  ];

  constructor(readonly explorer: Explorer) {
    const axes = explorer.projection.peek()?.axes ?? [];
    // A cloud whose mean is at the origin already needs no first step.
    if (axes.every(({ offset, factor }) => Math.abs(offset / factor) < 0.01)) this.centring.value = 1;
  }

  glide(value: Signal<number>, target: number): void {
    const [from, started] = [value.peek(), performance.now()];
    const tick = () => {
      const t = this.explorer.page.prefersStill ? 1 : (performance.now() - started) / GLIDE_MS;
      value.value = t < 1 ? from + (target - from) * ease(t) : target;
      if (t < 1) requestAnimationFrame(tick);
    };
    tick();
  }

  /** The share of all columns' variance, and not just the plane's, that a line keeps. */
  keptAt(degrees: number): number {
    return (this.plane.value?.share ?? 0) * shareAlong(this.spread.value, degrees);
  }

  turnTo(degrees: number): void {
    if (this.centring.peek() === 1) this.angle.value = lineAngle(degrees);
  }
}

/** PCA by hand: centre the cloud, turn a line, snap to the first component, and project. */
export function pcaTool(explorer: Explorer): Tool {
  const pca = new HandPca(explorer);
  return {
    replaces: {
      scatter: () => <Cloud pca={pca} />,
      silhouette: () => <KeptVariance pca={pca} />,
      steps: null,
      dendrogram: null,
      sweep: null,
    },
    Controls() {
      const [isCentred, isProjected] = [pca.centring.value === 1, pca.projecting.value === 1];
      const [plane, units] = [pca.plane.value, explorer.bridge.watch("_tool").value?.units];
      if (!plane) return <p>Measuring…</p>;
      const blockedBy = !isCentred && "Centre the cloud first.";
      return (
        <>
          <Button
            label="Centre"
            pressed={isCentred}
            blockedBy={isCentred && "The mean is at the origin."}
            onClick={() => pca.glide(pca.centring, 1)}
          />
          <Slider
            label="Angle"
            max={179}
            value={Math.round(pca.angle.value)}
            text={`${Math.round(pca.angle.value)}°`}
            blockedBy={blockedBy}
            onChange={(degrees) => pca.turnTo(degrees)}
          />
          <Button
            label={`Snap to ${plane.best}`}
            blockedBy={blockedBy}
            onClick={() => pca.glide(pca.angle, bestAngle(pca.spread.value))}
          />
          <Button
            label="Project"
            pressed={isProjected}
            blockedBy={blockedBy}
            onClick={() => pca.glide(pca.projecting, isProjected ? 0 : 1)}
          />
          <p>
            {isCentred
              ? `The line keeps ${formatPercent(pca.keptAt(pca.angle.value))} of the variance${units ? ` of the ${units}` : ""}.`
              : "First move the cloud's mean to the origin."}
          </p>
        </>
      );
    },
  };
}

function Cloud({ pca }: { pca: HandPca }) {
  const viewport = pca.viewport.value;
  const { width, height } = viewport.size;
  const [x, y] = viewport.toPixels(0, 0);
  const mean = viewport.toPixels(...pca.mean.value);
  const aim = ([left, top]: Point) => pca.turnTo((Math.atan2(y - top, left - x) * 180) / Math.PI);
  const turn = (degrees: number) => () => pca.turnTo(pca.angle.peek() + degrees);
  const events = {
    onPointerDown: (down: PointerEvent) => followDrag(down, { move: aim, click: () => aim(pointOf(down)) }),
    onKeyDown: onKeys({ ArrowLeft: turn(KEY_TURN), ArrowRight: turn(-KEY_TURN) }),
  };
  return (
    <Plot
      name="scatter"
      title="Rows"
      help="Drag, or use the arrow keys, to turn the line."
      size={pca.size}
      layers={pca.layers}
      events={events}
    >
      <PlaneAxes viewport={viewport} axes={pca.axes.value} />
      <Clipped size={viewport.size}>
        <path class="cl-playhead" d={`M0 ${y}H${width}M${x} 0V${height}`} />
        {pca.centring.value === 1 ? (
          <path
            class="cl-line"
            d={`M${-width} 0H${width}`}
            transform={`translate(${x} ${y}) rotate(${-pca.angle.value})`}
          />
        ) : (
          <g transform={`translate(${mean})`}>
            <circle class="cl-ring" r={6} />
            <text class="cl-callout cl-large" x={10} y={16}>
              mean
            </text>
          </g>
        )}
      </Clipped>
    </Plot>
  );
}

function KeptVariance({ pca }: { pca: HandPca }) {
  const size = useSignal({ width: 0, height: 0 });
  const [{ width, height }, isCentred] = [size.value, pca.centring.value === 1];
  const place = (degrees: number) => [(width * degrees) / 180, height * (1 - pca.keptAt(degrees))];
  const [x, y] = place(pca.angle.value);
  return (
    <Plot
      name="variance"
      title="Variance along the line"
      size={size}
      message={isCentred ? null : "Centre the cloud first."}
    >
      <BottomAxis top={height} length={width} label="Angle (degrees)" domain={[0, 180]} />
      <LeftAxis length={height} label="Variance kept (%)" domain={[0, 100]} />
      {isCentred && (
        <g class="cl-series">
          <polyline points={range(0, 181, 2).map(place).join(" ")} />
          <circle class="cl-candidate" cx={x} cy={y} r={5} />
        </g>
      )}
    </Plot>
  );
}

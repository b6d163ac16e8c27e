import { type Signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Axis } from "../../bridge/snapshots";
import { formatCount } from "../../compute/format";
import { HISTOGRAM_TOP, STRIP_MIDDLE } from "../../compute/strip";
import { NO_ZOOM } from "../../compute/viewport";
import { Button } from "../../controls/Button";
import { ZOOM_STEP, ZoomButtons } from "../../controls/ZoomButtons";
import { BottomAxis, LeftAxis } from "../../draw/Axes";
import { CenterMark } from "../../draw/CenterMark";
import { type Drag, followDrag, onKeys, panning, pointOf, zoomOnWheel } from "../../draw/gestures";
import { Clipped, Plot } from "../../draw/Plot";
import type { PanelProps } from "../../state/explorer";
import { Legend, legendOf } from "./Legend";
import { scatterLayers } from "./layers";
import { ScatterScene } from "./scene";
import { HoverRing, Tooltip } from "./Tooltip";

const HELP =
  "Drag to lasso rows; Shift adds. Ctrl + wheel, + and − zoom; Alt + drag and the arrow keys pan. " +
  "Page Up and Page Down visit the rows, Enter selects one, and Escape clears.";
const KEY_PAN = 40;

export function Scatter({ explorer }: PanelProps) {
  const scene = useMemo(() => new ScatterScene(explorer), [explorer]);
  const { layers, bins } = useMemo(() => scatterLayers(scene), [scene]);
  const isPanning = useSignal(false);
  const projection = explorer.projection.value;
  const [{ width, height }, viewport] = [scene.size.value, scene.viewport.value];
  const [[left, high], [right, low]] = [viewport.fromPixels([0, 0]), viewport.fromPixels([width, height])];
  const read = ({ offset, factor }: Axis, ...ends: number[]) =>
    ends.map((end) => offset + factor * end) as [number, number];
  const tallest = bins.value?.tallest;

  return (
    <Plot
      name="scatter"
      title={projection?.isPCA ? "Principal components" : "Rows"}
      note={
        projection && explorer.selection.isSampled
          ? `a sample of ${formatCount(projection.x.length)} of ${formatCount(projection.nRows)} rows`
          : undefined
      }
      help={HELP}
      size={scene.size}
      layers={layers}
      events={eventsOf(scene, isPanning)}
      message={projection ? null : "Placing the points…"}
      legend={() => legendOf(scene)}
      overlay={<Tooltip scene={scene} />}
      footer={<Legend scene={scene} />}
      tools={
        <>
          <Button
            label="Drag to pan"
            icon="pan"
            class="cl-quiet"
            hint="Drag to pan, instead of to lasso (Alt + drag)"
            pressed={isPanning.value}
            onClick={() => {
              isPanning.value = !isPanning.value;
            }}
          />
          <ZoomButtons
            subject="scatter"
            isZoomed={scene.zoom.value !== NO_ZOOM}
            zoom={(factor) => scene.zoomBy(factor)}
            reset={() => scene.setZoom(NO_ZOOM)}
          />
        </>
      }
    >
      {projection && (
        <>
          <BottomAxis
            top={height}
            length={width}
            label={projection.axes[0].label}
            domain={read(projection.axes[0], left, right)}
          />
          <LeftAxis
            length={height}
            label={projection.axes[1].label}
            domain={tallest ? [0, tallest / HISTOGRAM_TOP] : read(projection.axes[1], low, high)}
            within={tallest ? [0, tallest] : undefined}
          />
          <Clipped size={{ width, height }}>
            <HoverRing scene={scene} />
            <Centers scene={scene} />
            <Lasso scene={scene} />
          </Clipped>
        </>
      )}
    </Plot>
  );
}

function Centers({ scene }: { scene: ScatterScene }) {
  const [viewport, colors] = [scene.viewport.value, scene.clusterColors.value];
  const size = (scene.trace.value?.colors.length ?? 0) > 25 ? 0.75 : 1;
  return scene.centers.value.map(({ cluster, presence, ...center }) => {
    const [x, y] = viewport.toPixels(center.x, scene.isStrip.value ? STRIP_MIDDLE : center.y);
    return (
      <CenterMark
        key={cluster}
        x={x}
        y={y}
        color={colors[cluster]}
        number={cluster}
        scale={size * presence}
      />
    );
  });
}

function Lasso({ scene }: { scene: ScatterScene }) {
  return <polygon class="cl-brush cl-screen-only" points={scene.lasso.value.join(" ")} />;
}

function eventsOf(scene: ScatterScene, isPanning: Signal<boolean>) {
  const { selection, hovered } = scene.explorer;
  const visit = (change: number) => {
    const nRows = scene.points.peek().x.length;
    hovered.value = ((hovered.peek() ?? (change > 0 ? -1 : 0)) + change + nRows) % nRows;
  };
  const selectRow = (row: number | null, adds: boolean) => {
    if (row !== null) selection.selectWhere((other) => other === row, { kind: "row", row }, adds);
    else if (!adds) selection.clear();
  };
  const leave = () => {
    hovered.value = null;
  };
  return {
    onPointerDown(down: PointerEvent) {
      if (down.button > 1) return;
      const pans = isPanning.peek() || down.altKey || down.button === 1;
      const start = pointOf(down);
      const drag = pans ? panning(start, (right, below) => scene.pan(right, below)) : lassoing(scene, down);
      leave();
      followDrag(down, { ...drag, click: () => selectRow(scene.rowNear(start), down.shiftKey) });
    },
    onPointerMove(event: PointerEvent) {
      if (!event.buttons) hovered.value = scene.rowNear(pointOf(event));
    },
    onPointerLeave: leave,
    onBlur: leave,
    onDblClick: () => scene.setZoom(NO_ZOOM),
    onWheel: zoomOnWheel((factor, point) => scene.zoomBy(factor, point)),
    onKeyDown: onKeys({
      "+": () => scene.zoomBy(ZOOM_STEP),
      "=": () => scene.zoomBy(ZOOM_STEP),
      "-": () => scene.zoomBy(1 / ZOOM_STEP),
      "0": () => scene.setZoom(NO_ZOOM),
      ArrowLeft: () => scene.pan(KEY_PAN, 0),
      ArrowRight: () => scene.pan(-KEY_PAN, 0),
      ArrowUp: () => scene.pan(0, KEY_PAN),
      ArrowDown: () => scene.pan(0, -KEY_PAN),
      PageDown: () => visit(1),
      PageUp: () => visit(-1),
      Enter: (event) => selectRow(hovered.peek(), event.shiftKey),
      Escape: () => selection.clear(),
    }),
  };
}

function lassoing(scene: ScatterScene, down: PointerEvent): Drag {
  const { selection, projection } = scene.explorer;
  const outline = [pointOf(down)];
  return {
    move(point) {
      outline.push(point);
      scene.lasso.value = [...outline];
      selection.preview(scene.lassoed().mask, "lasso", down.shiftKey);
    },
    end() {
      const { polygon, mask } = scene.lassoed();
      scene.lasso.value = [];
      selection.select(
        mask,
        { kind: "lasso", plane: projection.peek()?.plane ?? "", polygon },
        down.shiftKey,
      );
    },
  };
}

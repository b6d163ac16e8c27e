import { type Signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { NO_ZOOM } from "../../compute/viewport";
import { Button } from "../../controls/Button";
import { ZOOM_STEP, ZoomButtons } from "../../controls/ZoomButtons";
import { PlaneAxes } from "../../draw/Axes";
import { type Drag, followDrag, onKeys, panning, pointOf, zoomOnWheel } from "../../draw/gestures";
import { AXES_MARGIN, Clipped, Plot } from "../../draw/Plot";
import type { ScatterScene } from "../../state/scatter";
import type { Tool, ToolProps } from "../../state/tool";
import { Centers } from "./Centers";
import { Ellipses } from "./Ellipses";
import { FarArrows, FarRowsButton } from "./FarRows";
import { Legend, legendOf } from "./Legend";
import { scatterLayers } from "./layers";
import { MapOffer, MapSwitch } from "./MapSwitch";
import { noteOf, Reading } from "./Reading";
import { HoverRing, Tooltip } from "./Tooltip";

const HELP =
  "Drag to lasso rows; Shift adds. Ctrl + wheel, + and − zoom; Alt + drag and the arrow keys pan. " +
  "Page Up and Page Down visit the rows, Enter selects one, and Escape clears.";
const KEY_PAN = 40;
/** With a line above the points, for how faithful the map is. */
const MARGIN = { ...AXES_MARGIN, top: 16 };

export function Scatter({ explorer, tool }: ToolProps) {
  const scene = explorer.scatter;
  const { layers: own, bins } = useMemo(() => scatterLayers(scene), [scene]);
  const layers = useMemo(() => Object.values({ ...own, ...tool?.layers?.(own) }), [own, tool]);
  const showsRun = !tool?.hidesRun?.value;
  const isPanning = useSignal(false);
  const projection = scene.view.value;

  return (
    <Plot
      name="scatter"
      title={projection?.title ?? "Rows"}
      savedAs="Scatter"
      note={noteOf(scene) || undefined}
      help={`${tool?.help ?? ""} ${HELP}`.trim()}
      size={scene.size}
      margin={explorer.shows("maps") ? MARGIN : AXES_MARGIN}
      layers={layers}
      events={eventsOf(scene, isPanning, tool)}
      message={projection ? null : explorer.awaiting("Placing the points…")}
      legend={() => legendOf(scene)}
      overlay={
        <>
          <MapOffer scene={scene} />
          <FarRowsButton scene={scene} />
          <Tooltip scene={scene} />
        </>
      }
      footer={showsRun ? <Legend scene={scene} /> : <div class="cl-legend" />}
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
          <MapSwitch scene={scene} />
        </>
      }
    >
      {projection && (
        <>
          <PlaneAxes
            viewport={scene.viewport.value}
            axes={projection.axes}
            tallestBin={bins.value?.tallest}
          />
          <Clipped size={scene.size.value}>
            <FarArrows scene={scene} />
            <HoverRing scene={scene} />
            {showsRun && <Ellipses scene={scene} />}
            {showsRun && !tool?.hidesCenters && <Centers scene={scene} />}
            {tool?.Overlay && <tool.Overlay />}
            <Lasso scene={scene} />
          </Clipped>
          <Reading scene={scene} showsRun={showsRun} />
        </>
      )}
    </Plot>
  );
}

function Lasso({ scene }: { scene: ScatterScene }) {
  return <polygon class="cl-brush cl-screen-only" points={scene.lasso.value.join(" ")} />;
}

function eventsOf(scene: ScatterScene, isPanning: Signal<boolean>, tool: Tool | null) {
  const { selection, hovered } = scene.explorer;
  const visit = (change: number) => {
    const nRows = scene.points.peek().x.length;
    hovered.value = ((hovered.peek() ?? (change > 0 ? -1 : 0)) + change + nRows) % nRows;
  };
  const selectRow = (row: number | null, adds: boolean) => {
    if (row !== null && tool?.pick) tool.pick(row);
    else if (row !== null)
      selection.selectWhere((other) => other === row, { kind: "row", of: "", at: row }, adds);
    else if (!adds) selection.clear();
  };
  const leave = () => {
    hovered.value = null;
  };
  return {
    onPointerDown(down: PointerEvent) {
      if (down.button > 1) return;
      scene.glide.finish();
      const pans = isPanning.peek() || down.altKey || down.button === 1;
      const start = pointOf(down);
      const drag = pans
        ? panning(start, (right, below) => scene.pan(right, below))
        : (tool?.grab?.(start, down) ?? lassoing(scene, down));
      leave();
      const pick = () => selectRow(scene.rowNear(start), down.shiftKey);
      followDrag(down, { click: () => scene.click(pick), ...drag });
    },
    onPointerMove(event: PointerEvent) {
      if (tool?.hover) tool.hover(pointOf(event));
      else if (!event.buttons) hovered.value = scene.rowNear(pointOf(event));
    },
    onPointerLeave() {
      leave();
      tool?.hover?.(null);
    },
    onBlur: leave,
    onDblClick: () => scene.doubleClick(),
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
      ...tool?.keys,
    }),
  };
}

function lassoing(scene: ScatterScene, down: PointerEvent): Drag {
  const { selection } = scene.explorer;
  const outline = [pointOf(down)];
  return {
    move(point) {
      outline.push(point);
      scene.lasso.value = [...outline];
      selection.preview(scene.lassoed().mask, "lasso", down.shiftKey);
    },
    end() {
      scene.glide.finish();
      const { polygon, mask } = scene.lassoed();
      scene.lasso.value = [];
      selection.select(mask, { kind: "lasso", plane: scene.maps.pictureId.peek(), polygon }, down.shiftKey);
    },
  };
}

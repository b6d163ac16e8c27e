import { useMemo } from "preact/hooks";
import { shorten } from "../../compute/format";
import { childrenOf } from "../../compute/tree";
import { ZOOM_STEP, ZoomButtons } from "../../controls/ZoomButtons";
import { LeftAxis } from "../../draw/Axes";
import { STRIP_HEIGHT } from "../../draw/branches";
import { followDrag, onKeys, panning, pointOf, zoomOnWheel } from "../../draw/gestures";
import { Clipped, Plot } from "../../draw/Plot";
import type { PanelProps } from "../../state/explorer";
import { CutHandle } from "./CutHandle";
import { TreeScene } from "./scene";

const CUT_HELP = "Drag the line to cut.";
const UNCUT_HELP = "The clusters are the branches that last longest, each at its own height. Noise is grey.";
const HELP =
  "Click a branch to select its rows. Ctrl + wheel, + and − zoom; dragging pans. " +
  "The arrow keys walk the branches, and Enter selects one.";
const [NAME_WIDTH, NAME_LENGTH] = [9, 12];
const MARGINS = {
  plain: { top: 6, right: 10, bottom: 20, left: 60 },
  named: { top: 6, right: 10, bottom: 74, left: 60 },
};

export function Dendrogram({ explorer }: PanelProps) {
  const scene = useMemo(() => new TreeScene(explorer), [explorer]);
  const [tree, geometry, { width, height }] = [explorer.tree.value, scene.geometry.value, scene.size.value];
  const hasRoom = geometry && !tree?.leafOfRow && geometry.x(1) - geometry.x(0) >= NAME_WIDTH;
  const known = explorer.rowValues.value?.names;
  const names = hasRoom && known?.length === geometry.layout.nLeaves ? known : undefined;
  const hasCut = tree?.linkage !== null;
  return (
    <Plot
      name="dendrogram"
      title="Dendrogram"
      note={tree ? `${tree.title}${tree.metric ? `, ${tree.metric} distance` : ""}` : undefined}
      help={`${hasCut ? CUT_HELP : UNCUT_HELP} ${HELP}`}
      size={scene.size}
      margin={names ? MARGINS.named : MARGINS.plain}
      layers={scene.layers}
      events={eventsOf(scene)}
      isStale={tree !== null && tree.linkage !== explorer.settings.values.value.linkage}
      message={tree ? null : "Building the tree…"}
      legend={() =>
        explorer.trace.value?.colors.map((_, cluster) => ({
          color: explorer.colorOf(cluster),
          text: explorer.nameOf(cluster),
        })) ?? []
      }
      tools={
        <ZoomButtons
          subject="tree"
          isZoomed={scene.isZoomed.value}
          zoom={(factor) => scene.zoomBy(factor)}
          reset={() => scene.reset()}
        />
      }
    >
      {geometry && (
        <>
          <LeftAxis
            length={height - STRIP_HEIGHT}
            label={tree?.heightLabel ?? ""}
            domain={geometry.y.domain() as [number, number]}
          />
          <g class="cl-axis" transform={`translate(0 ${height})`}>
            {names ? (
              geometry.branches
                .map(({ node }) => ({ node, left: geometry.x(geometry.layout.stems[node]) }))
                .filter(({ node, left }) => node < geometry.layout.nLeaves && left > 0 && left < width)
                .map(({ node, left }) => (
                  <text
                    key={node}
                    font-size={9}
                    text-anchor="end"
                    transform={`translate(${left + 3} 3) rotate(-90)`}
                  >
                    {shorten(names[node], NAME_LENGTH)}
                  </text>
                ))
            ) : (
              <text class="cl-axis-label" x={width / 2} y={14} text-anchor="middle">
                Rows, in the tree's order
              </text>
            )}
          </g>
          <Clipped size={{ width, height }}>
            <PointedBranch scene={scene} />
          </Clipped>
          {hasCut && !explorer.forest.value && <CutHandle scene={scene} />}
        </>
      )}
    </Plot>
  );
}

function PointedBranch({ scene }: { scene: TreeScene }) {
  const node = scene.pointedNode.value ?? scene.explorer.forest.value?.changing ?? null;
  const geometry = scene.geometry.value;
  if (node === null || !geometry || node > geometry.layout.root) return null;
  const { layout, x, y } = geometry;
  const [left, right] = [x(layout.starts[node]), x(layout.starts[node] + layout.sizes[node])];
  const top = y(layout.heights[node]) - 3;
  const box = { x: left, y: top, width: right - left, height: Math.max(0, scene.size.value.height - top) };
  return <rect class="cl-brush cl-screen-only" {...box} />;
}

function eventsOf(scene: TreeScene) {
  const { pointedNode, explorer } = scene;
  const nodeAt = (event: MouseEvent) =>
    (event.target as Element).closest(".cl-cut-grip") ? null : scene.nodeAt(pointOf(event));
  const walk = (direction: "up" | "down" | 0 | 1) => () => {
    const [geometry, node] = [scene.geometry.peek(), pointedNode.peek()];
    if (!geometry) return;
    const { layout } = geometry;
    const slot = node === null ? -1 : layout.children.indexOf(node);
    const parent = slot < 0 ? layout.root : layout.nLeaves + (slot >> 1);
    if (node === null || direction === "up" || layout.nLeaves < 2) pointedNode.value = parent;
    else if (direction !== "down") pointedNode.value = childrenOf(layout, parent)[direction];
    else if (node >= layout.nLeaves) pointedNode.value = childrenOf(layout, node)[0];
  };
  const leave = () => {
    pointedNode.value = null;
  };
  return {
    onPointerDown(down: PointerEvent) {
      if (down.button !== 0) return;
      const node = nodeAt(down);
      followDrag(down, {
        ...panning(pointOf(down), (right) => scene.pan(right)),
        click: () => scene.selectBranch(node, down.shiftKey),
      });
    },
    onPointerMove(event: PointerEvent) {
      pointedNode.value = event.buttons ? null : nodeAt(event);
    },
    onPointerLeave: leave,
    onBlur: leave,
    onDblClick: () => scene.reset(),
    onWheel: zoomOnWheel((factor, [left]) => scene.zoomBy(factor, left)),
    onKeyDown: onKeys({
      "+": () => scene.zoomBy(ZOOM_STEP, scene.pointedPixel()),
      "=": () => scene.zoomBy(ZOOM_STEP, scene.pointedPixel()),
      "-": () => scene.zoomBy(1 / ZOOM_STEP),
      "0": () => scene.reset(),
      ArrowUp: walk("up"),
      ArrowDown: walk("down"),
      ArrowLeft: walk(0),
      ArrowRight: walk(1),
      Enter: (event) => scene.selectBranch(pointedNode.peek(), event.shiftKey),
      Escape: () => explorer.selection.clear(),
    }),
  };
}

import { useMemo } from "preact/hooks";
import { formatBrief } from "../../compute/format";
import { childrenOf } from "../../compute/tree";
import { ZOOM_STEP, ZoomButtons } from "../../controls/ZoomButtons";
import { LeftAxis } from "../../draw/Axes";
import { STRIP_HEIGHT } from "../../draw/branches";
import { followDrag, onKeys, panning, pointOf, zoomOnWheel } from "../../draw/gestures";
import { Clipped, Plot } from "../../draw/Plot";
import type { PanelProps } from "../../state/explorer";
import { CutHandle } from "./CutHandle";
import { GroupHandle } from "./GroupHandle";
import { LeafNames, namedLeaves, roomForNames } from "./LeafNames";
import { TreeScene } from "./scene";

const CUT_HELP = "Drag the line to cut.";
const UNCUT_HELP = "The clusters are the branches that last longest, each at its own height. Noise is grey.";
const HELP =
  "Click a branch to select its rows. Ctrl + wheel, + and − zoom; dragging pans. " +
  "The arrow keys walk the branches, and Enter selects one.";
const MARGIN = { top: 6, right: 10, bottom: 20, left: 60 };
/** The pixels that a named leaf needs, and the letters of its name. */
const [ON_SCREEN, EXPORTED] = [
  { pitch: 8, letters: 12 },
  { pitch: 12, letters: 40 },
];
const [MOST_EXPORTED_NAMES, EXPORTED_HEIGHT] = [200, 300];

export function Dendrogram({ explorer }: PanelProps) {
  const scene = useMemo(() => new TreeScene(explorer), [explorer]);
  const [tree, geometry, { width, height }] = [explorer.tree.value, scene.geometry.value, scene.size.value];
  const hasRoom = geometry && geometry.x(1) - geometry.x(0) >= ON_SCREEN.pitch;
  const named = hasRoom ? namedLeaves(scene) : [];
  const hasCut = tree?.linkage !== null;
  return (
    <Plot
      name="dendrogram"
      title="Dendrogram"
      note={noteOf(scene)}
      help={`${hasCut ? CUT_HELP : UNCUT_HELP} ${HELP}`}
      size={scene.size}
      margin={named.length ? { ...MARGIN, bottom: roomForNames(named, ON_SCREEN.letters) } : MARGIN}
      enlarged={() => withEveryName(scene)}
      layers={scene.layers}
      events={eventsOf(scene)}
      isStale={tree !== null && tree.linkage !== explorer.settings.values.value.linkage}
      message={tree ? null : explorer.awaiting("Building the tree…")}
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
          <TreeAxes scene={scene} letters={named.length && ON_SCREEN.letters} />
          <Clipped size={{ width, height }}>
            <PointedBranch scene={scene} />
          </Clipped>
          {hasCut && !explorer.forest.value && <CutHandle scene={scene} />}
          {hasCut && !explorer.forest.value && <GroupHandle scene={scene} />}
        </>
      )}
    </Plot>
  );
}

function noteOf({ explorer, ceiling }: TreeScene): string | undefined {
  const [tree, layout] = [explorer.tree.value, explorer.cut.layout.value];
  if (!tree || !layout) return undefined;
  const top = layout.heights[layout.root];
  const beyond = top > ceiling.value ? ` · top merge at ${formatBrief(top)}, out of view` : "";
  return `${tree.title}${tree.metric ? `, ${tree.metric} distance` : ""}${beyond}`;
}

/** With no letters, the leaves are not named. */
function TreeAxes({ scene, letters }: { scene: TreeScene; letters: number }) {
  const { width, height } = scene.size.value;
  const domain = scene.geometry.value?.y.domain() as [number, number];
  return (
    <>
      <LeftAxis
        length={height - STRIP_HEIGHT}
        label={scene.explorer.tree.value?.heightLabel ?? ""}
        domain={domain}
      />
      <g class="cl-axis" transform={`translate(0 ${height})`}>
        {letters ? (
          <LeafNames scene={scene} letters={letters} />
        ) : (
          <text class="cl-axis-label" x={width / 2} y={14} text-anchor="middle">
            Rows, in the tree's order
          </text>
        )}
      </g>
    </>
  );
}

/** An exported tree is as wide as its names need, however narrow the screen. */
function withEveryName(shown: TreeScene) {
  const [named, { width, height }] = [namedLeaves(shown), shown.size.peek()];
  if (!named.length || named.length > MOST_EXPORTED_NAMES) return null;
  const size = {
    width: Math.max(width, EXPORTED.pitch * named.length),
    height: Math.max(height, EXPORTED_HEIGHT),
  };
  const scene = shown.resized(size);
  return {
    size,
    margin: { ...MARGIN, bottom: roomForNames(named, EXPORTED.letters) },
    layers: scene.layers,
    children: (
      <>
        <TreeAxes scene={scene} letters={EXPORTED.letters} />
        {!scene.explorer.forest.peek() && <CutHandle scene={scene} />}
      </>
    ),
  };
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
  const { pointedNode } = scene;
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
        click: () => scene.click(node, down.shiftKey),
      });
    },
    onPointerMove(event: PointerEvent) {
      pointedNode.value = event.buttons ? null : nodeAt(event);
    },
    onPointerLeave: leave,
    onBlur: leave,
    onDblClick: () => scene.doubleClick(),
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
    }),
  };
}

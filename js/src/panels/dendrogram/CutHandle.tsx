import { useSignal } from "@preact/signals";
import { countAtHeight, heightOfCount, heightOfDrag } from "../../compute/cut";
import { plural } from "../../compute/format";
import { useGesture } from "../../controls/fields";
import { followDrag, onKeys, pointOf } from "../../draw/gestures";
import type { TreeScene } from "./scene";

const [GRIP_HEIGHT, LETTER_WIDTH, TOP_ROOM] = [16, 6, 4];

/** The line that cuts the tree: a slider whose every step is one merge. */
export function CutHandle({ scene }: { scene: TreeScene }) {
  const { cut, method } = scene.explorer;
  const draggedHeight = useSignal<number | null>(null);
  const gesture = useGesture();
  const [geometry, { width }, count] = [scene.geometry.value, scene.size.value, cut.count.value];
  if (!geometry || geometry.layout.nLeaves < 2) return null;
  const { layout, y } = geometry;

  const isActive = cut.pending.value !== null || (method.value.isCut && !cut.isEdited.value);
  const height = draggedHeight.value ?? heightOfCount(layout, count);
  // A zoom may leave the cut above the plot. Only its grip stays, pointing there.
  const isAbove = y(height) < TOP_ROOM;
  const text = (isAbove ? "↑ " : "") + (isActive ? plural(count, "cluster") : "Drag to cut");
  const gripWidth = 14 + LETTER_WIDTH * text.length;
  // The grip stands on the line if there is room, since the tree is all but empty above its cut.
  const lift = Math.max(0, Math.min(GRIP_HEIGHT / 2, y(height) - TOP_ROOM));
  const cutTo = (clusters: number, token?: string) => {
    cut.hold(clusters);
    cut.release(token);
  };
  const grab = (down: PointerEvent) => {
    if (down.button !== 0) return;
    down.stopPropagation();
    const grabbed = pointOf(down);
    const isOnGrip = (down.target as Element).closest(".cl-cut-grip");
    followDrag(down, {
      move([, pointer]) {
        const [from, top] = [grabbed[1], pointer].map((at) => at + (isOnGrip ? lift : 0));
        const lowest = heightOfCount(layout, cut.maxCount.peek());
        draggedHeight.value = Math.max(lowest, heightOfDrag(height, y.invert(from), y.invert(top)));
        cut.hold(countAtHeight(layout, draggedHeight.value));
      },
      end() {
        draggedHeight.value = null;
        cut.release();
      },
      click: () => (isOnGrip ? cutTo(count) : scene.click(scene.nodeAt(grabbed), down.shiftKey)),
    });
  };
  const [fewer, more] = [-1, 1].map((change) => (event: KeyboardEvent) => {
    gesture.onKeyDown(event);
    cutTo(count + change, gesture.token());
  });

  return (
    <g
      class="cl-cut"
      data-active={isActive ? "" : undefined}
      transform={`translate(0 ${Math.max(TOP_ROOM, y(height))})`}
      role="slider"
      tabindex={0}
      aria-label="Cut"
      aria-orientation="vertical"
      aria-valuemin={1}
      aria-valuemax={cut.maxCount.value}
      aria-valuenow={count}
      aria-valuetext={plural(count, "cluster")}
      onPointerDown={grab}
      onKeyDown={onKeys({
        ArrowUp: fewer,
        ArrowLeft: fewer,
        ArrowDown: more,
        ArrowRight: more,
        Enter: () => cutTo(count),
      })}
    >
      {!isAbove && <rect class="cl-cut-reach cl-screen-only" y={-5} width={width} height={10} />}
      {/* Tools that aim at the slider's middle, as voice control does, must hit the line. */}
      <rect
        class="cl-screen-only"
        x={width - 1}
        width={1}
        height={GRIP_HEIGHT / 2 + lift}
        fill="none"
        stroke="none"
      />
      {!isAbove && <line class={isActive ? undefined : "cl-screen-only"} x2={width} />}
      <g
        class={isActive ? "cl-cut-grip" : "cl-cut-grip cl-screen-only"}
        transform={`translate(${width - gripWidth / 2} ${-lift})`}
      >
        <rect x={-gripWidth / 2} y={-GRIP_HEIGHT / 2} width={gripWidth} height={GRIP_HEIGHT} rx={3} />
        <text y={3.5}>{text}</text>
      </g>
    </g>
  );
}

import { useSignal } from "@preact/signals";
import { countAtHeight, heightOfCount, heightOfDrag } from "../../compute/cut";
import { plural } from "../../compute/format";
import { followDrag, onKeys, pointOf } from "../../draw/gestures";
import type { TreeScene } from "./scene";

const [GRIP_WIDTH, GRIP_HEIGHT] = [64, 16];

/** A second, higher cut, which gathers the clusters into groups. Its grip is at the other end. */
export function GroupHandle({ scene }: { scene: TreeScene }) {
  const { groups, settings, cut, bridge } = scene.explorer;
  const dragged = useSignal<number | null>(null);
  const [geometry, asked] = [scene.geometry.value, settings.values.value.n_groups];
  if (!geometry || !groups.value?.isCut || asked === null || cut.isEdited.value) return null;
  const { layout, y } = geometry;
  const within = (count: number) => Math.max(2, Math.min(cut.count.value, count));
  const count = dragged.value === null ? asked : within(countAtHeight(layout, dragged.value));
  const height = dragged.value ?? heightOfCount(layout, count);
  const set = (n_groups: number) =>
    bridge.offlineReason.peek() || settings.set({ n_groups: within(n_groups) });
  const grab = (down: PointerEvent) => {
    if (down.button !== 0) return;
    down.stopPropagation();
    const grabbed = y.invert(pointOf(down)[1]);
    followDrag(down, {
      move([, top]) {
        dragged.value = Math.max(
          heightOfCount(layout, cut.count.peek()),
          heightOfDrag(height, grabbed, y.invert(top)),
        );
      },
      end() {
        if (dragged.value !== null) set(countAtHeight(layout, dragged.value));
        dragged.value = null;
      },
    });
  };
  const [fewer, more] = [() => set(count - 1), () => set(count + 1)];
  return (
    <g
      class="cl-cut"
      transform={`translate(0 ${Math.max(GRIP_HEIGHT / 2, y(height))})`}
      role="slider"
      tabindex={0}
      aria-label="Grouping"
      aria-orientation="vertical"
      aria-valuemin={2}
      aria-valuemax={cut.count.value}
      aria-valuenow={count}
      onPointerDown={grab}
      onKeyDown={onKeys({ ArrowUp: fewer, ArrowLeft: fewer, ArrowDown: more, ArrowRight: more })}
    >
      <line x2={scene.size.value.width} pointer-events="none" />
      <g class="cl-cut-grip" transform={`translate(${GRIP_WIDTH / 2 + 2} 0)`}>
        <rect x={-GRIP_WIDTH / 2} y={-GRIP_HEIGHT / 2} width={GRIP_WIDTH} height={GRIP_HEIGHT} rx={3} />
        <text y={3.5}>{plural(count, "group")}</text>
      </g>
    </g>
  );
}

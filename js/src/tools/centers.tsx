import { computed, signal } from "@preact/signals";
import { NO_CLUSTER } from "../bridge/decode";
import { nearestLabels } from "../compute/labels";
import type { Point } from "../compute/polygon";
import { centersAt } from "../compute/replay";
import { STRIP_MIDDLE } from "../compute/strip";
import { Button } from "../controls/Button";
import { CenterMark } from "../draw/CenterMark";
import { paintCells } from "../draw/cells";
import { onKeys } from "../draw/gestures";
import { clusterColors } from "../draw/palette";
import { paintMarks, ROUND_MARKS } from "../draw/points";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

interface Placed {
  /** The run's centre that this one was, or -1 if it was added. */
  cluster: number;
  slot: number;
  place: Point;
}

const [REACH, KEY_MOVE] = [14, 12];

/** Drag, add and remove centres. They stay a draft until k-means is run from them. */
export function centersTool(explorer: Explorer): Tool {
  const { scatter, playback, bridge } = explorer;
  const edited = signal<{ run: string; step: number; centers: Placed[] } | null>(null);
  const current = signal(0);

  /** The draft lasts until the run or the playhead changes under it. */
  const draft = computed(() => {
    const edit = edited.value;
    return edit?.run === scatter.trace.value?.run && edit?.step === playback.step.value ? edit : null;
  });
  const centers = computed((): Placed[] => {
    const trace = scatter.trace.value;
    if (draft.value || !trace) return draft.value?.centers ?? [];
    return centersAt(trace, playback.step.value).map(({ cluster, x, y }) => ({
      cluster,
      slot: trace.colors[cluster],
      place: [x, y],
    }));
  });
  const colors = computed(() =>
    clusterColors(
      centers.value.map(({ slot }) => slot),
      explorer.page.isDark.value,
    ),
  );
  const isWholeSpace = () => explorer.projection.value?.kind !== "projection";

  const edit = (changed: Placed[]) => {
    const run = scatter.trace.peek()?.run;
    if (playback.isPlaying.peek()) playback.pause();
    if (run) edited.value = { run, step: playback.step.peek(), centers: changed };
  };
  const pixelOf = ({ place: [x, y] }: Placed) =>
    scatter.viewport.value.toPixels(x, scatter.isStrip.value ? STRIP_MIDDLE : y);
  const placeOf = (pixel: Point): Point => {
    const [x, y] = scatter.viewport.peek().fromPixels(pixel);
    return [x, scatter.isStrip.peek() ? 0 : y];
  };
  const move = (index: number, pixel: Point) =>
    edit(centers.peek().with(index, { ...centers.peek()[index], place: placeOf(pixel) }));
  const add = (pixel: Point) => {
    const existing = centers.peek();
    if (existing.length >= explorer.options.peek().maxClusters) return;
    let slot = 0;
    while (existing.some((center) => center.slot === slot)) slot++;
    edit([...existing, { cluster: -1, slot, place: placeOf(pixel) }]);
    current.value = existing.length;
  };
  const remove = (index: number) => {
    if (centers.peek().length > 1) edit(centers.peek().toSpliced(index, 1));
    current.value = 0;
  };
  let isSending = false;
  const runOn = async () => {
    const placed = draft.peek();
    if (!placed || isSending) return;
    isSending = true;
    const centers = placed.centers.map(({ cluster, place }): [number, ...Point] => [cluster, ...place]);
    await bridge.request("place_centers", { ...placed, centers });
    isSending = false;
  };

  return {
    hidesRun: computed(() => draft.value !== null),
    help: "Drag a centre, or click to add one. Tab reaches each centre: the arrow keys move it, and Delete removes it.",

    grab(start) {
      const gaps = centers
        .peek()
        .map((center) => Math.hypot(...pixelOf(center).map((at, axis) => at - start[axis])));
      const index = gaps.indexOf(Math.min(...gaps));
      if (!(gaps[index] <= REACH)) return { click: () => add(start) };
      current.value = index;
      return { move: (pixel) => move(index, pixel), click() {} };
    },

    layers: (own) => ({
      cells(pen, size) {
        if (!draft.value) return own.cells(pen, size);
        const sites = centers.value.map(({ place: [x, y] }, cluster) => ({ cluster, x, y, presence: 1 }));
        if (isWholeSpace()) paintCells(pen, scatter.viewport.value, sites, colors.value);
      },
      points(pen, size) {
        const projection = explorer.projection.value;
        if (!draft.value || !projection || projection.x.length > ROUND_MARKS) return own.points(pen, size);
        // In a projection the nearest centre on screen may not be the nearest, so rows wait for the run.
        const places = centers.value.map(({ place }) => place);
        const labels = isWholeSpace()
          ? nearestLabels(projection.x, projection.y, places)
          : new Uint8Array(projection.x.length).fill(NO_CLUSTER);
        paintMarks(pen, scatter.viewport.value, scatter.points.value, { labels, colors: colors.value });
      },
      trails: (pen, size) => draft.value || own.trails(pen, size),
    }),

    Overlay: () => (
      <>
        {centers.value.map((center, index) => {
          const [x, y] = pixelOf(center);
          const nudge = (right: number, down: number) => () =>
            move(index, [x + right * KEY_MOVE, y + down * KEY_MOVE]);
          return (
            // biome-ignore lint/a11y/useSemanticElements: SVG has no button element.
            <g
              key={index}
              class="cl-handle"
              role="button"
              tabindex={0}
              aria-label={`Centre ${index}`}
              onFocus={() => {
                current.value = index;
              }}
              onKeyDown={onKeys({
                ArrowLeft: nudge(-1, 0),
                ArrowRight: nudge(1, 0),
                ArrowUp: nudge(0, -1),
                ArrowDown: nudge(0, 1),
                Delete: () => remove(index),
                Backspace: () => remove(index),
              })}
            >
              {draft.value && <CenterMark x={x} y={y} color={colors.value[index]} number={index} />}
              <circle
                class={index === current.value ? "cl-brush" : undefined}
                cx={x}
                cy={y}
                r={REACH}
                fill="transparent"
              />
            </g>
          );
        })}
      </>
    ),

    Controls() {
      const { width, height } = scatter.size.value;
      const chosen = Math.min(current.value, centers.value.length - 1);
      return (
        <>
          <Button label="Add a centre" onClick={() => add([width / 2, height / 2])} />
          <Button
            label={`Remove centre ${Math.max(0, chosen)}`}
            blockedBy={centers.value.length < 2 && "One centre must stay."}
            onClick={() => remove(chosen)}
          />
          <Button
            label="Run from here"
            actsOnce
            pressed={draft.value ? true : undefined}
            blockedBy={bridge.offlineReason.value || (!draft.value && "Move, add or remove a centre first.")}
            onClick={runOn}
          />
          <p class="cl-note">
            Drag a centre{isWholeSpace() ? "" : " within this plane"}, or click to add one.
            {bridge.offlineReason.value && " Running from there needs Python."}
          </p>
        </>
      );
    },
  };
}

import { computed, signal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { gapToPath, type Point } from "../compute/polygon";
import { Button } from "../controls/Button";
import { Slider } from "../controls/fields";
import { UndoButton } from "../controls/UndoButton";
import type { Drag } from "../draw/gestures";
import { ink } from "../draw/palette";
import { circle } from "../draw/pen";
import { markRadius, paintMarks } from "../draw/points";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

const MODES = { add: "Paint", move: "Move", erase: "Erase" };
const [POINTS_PER_DAB, DAB_SPACING, KEY_MOVE, SMALLEST_BRUSH, MARGIN] = [5, 12, 20, 6, 30];

interface Stroke {
  mode: keyof typeof MODES;
  /** In pixels: the points to add, the eraser's path, or a move's two ends. */
  path: Point[];
  radius: number;
  /** The rows that it was drawn over. It shows until Python has replaced them. */
  space: string | undefined;
}

const gap = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function dab([x, y]: Point, radius: number): Point[] {
  return Array.from({ length: POINTS_PER_DAB }, () => {
    const [angle, reach] = [2 * Math.PI * Math.random(), radius * Math.random() ** 0.7];
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  });
}

/** Paint, move and erase points. Python applies each stroke, and clusters again. */
export function paintTool(explorer: Explorer): Tool {
  const { scatter, bridge } = explorer;
  const [mode, radius] = [signal<Stroke["mode"]>("add"), signal(22)];
  const [brush, latest] = [signal<Point | null>(null), signal<Stroke | null>(null)];
  const stroke = computed(() =>
    latest.value?.space === explorer.projection.value?.space ? latest.value : null,
  );

  const begin = (start: Point): Drag => {
    if (bridge.offlineReason.peek()) return { click() {} };
    const drawn = { mode: mode.peek(), radius: radius.peek(), space: explorer.projection.peek()?.space };
    const marksAt = (point: Point) => (drawn.mode === "add" ? dab(point, drawn.radius) : [point]);
    let [path, lastStop] = [marksAt(start), start];
    latest.value = { ...drawn, path };
    const move = (point: Point) => {
      if (drawn.mode === "add" && gap(point, lastStop) < DAB_SPACING) return;
      if (drawn.mode === "move") path = [start, point];
      else path = [...path, ...marksAt(point)];
      lastStop = point;
      latest.value = { ...drawn, path };
    };
    const end = async () => {
      const [corner, reached] = [scatter.read([0, 0]), scatter.read([drawn.radius, drawn.radius])];
      const radii = corner.map((at, axis) => Math.abs(reached[axis] - at)) as Point;
      const fields = { mode: drawn.mode, path: path.map((point) => scatter.read(point)), radii };
      if (await bridge.request("paint", fields)) latest.value = null;
    };
    return { move, end, click: end };
  };

  const brushOrMiddle = (): Point =>
    brush.peek() ?? [scatter.size.peek().width / 2, scatter.size.peek().height / 2];
  const nudge = (right: number, down: number) => (event: KeyboardEvent) => {
    const from = brushOrMiddle();
    brush.value = [from[0] + right * KEY_MOVE, from[1] + down * KEY_MOVE];
    if (!event.shiftKey) return;
    const drag = begin(from);
    drag.move?.(brush.value);
    drag.end?.(brush.value);
  };

  return {
    help: "Drag to use the brush. The arrow keys move it, with Shift they drag it, and Space dabs.",
    grab: begin,
    hover(point) {
      brush.value = point;
    },
    keys: {
      ArrowLeft: nudge(-1, 0),
      ArrowRight: nudge(1, 0),
      ArrowUp: nudge(0, -1),
      ArrowDown: nudge(0, 1),
      " ": () => begin(brushOrMiddle()).click?.(),
    },

    layers: (own) => ({
      points(pen, size) {
        if (!stroke.value) return own.points(pen, size);
        const { mode, path, radius } = stroke.value;
        const [points, mark] = [scatter.points.value, markRadius(scatter.points.value.x.length)];
        const stops = { add: [], erase: path, move: path.slice(0, 1) }[mode];
        const touched = Array.from(points.x, (_, row) => gapToPath(scatter.pixelOf(row), stops) <= radius);
        const style = { labels: scatter.labels.value, colors: scatter.colors.value };
        paintMarks(pen, scatter.viewport.value, points, style, (row) => (touched[row] ? 0 : mark));

        const [right, down] = path[0].map((at, axis) => path[path.length - 1][axis] - at);
        pen.fillStyle = ink(explorer.page.isDark.value);
        pen.beginPath();
        if (mode === "add") for (const [x, y] of path) circle(pen, x, y, mark);
        touched.forEach((isTouched, row) => {
          const [x, y] = scatter.pixelOf(row);
          if (isTouched && mode === "move") circle(pen, x + right, y + down, mark);
        });
        pen.fill();
      },
    }),

    Overlay() {
      // Once Python has taken a stroke it must not show again, as it would on the rows that Undo brings back.
      useSignalEffect(() => {
        if (!stroke.value) latest.value = null;
      });
      const example = explorer.options.value.example;
      const isReady = explorer.bridge.watch("_tool").value?.space === explorer.projection.value?.space;
      // The view is fixed, with room to paint in, so that the picture does not jump at each stroke.
      useEffect(() => {
        if (!isReady || scatter.frame.peek()) return;
        const { width, height } = scatter.size.peek();
        const [left, high] = scatter.read([-MARGIN, -MARGIN]);
        const [right, low] = scatter.read([width + MARGIN, height + MARGIN]);
        scatter.frame.value = { left, right, low, high };
      }, [isReady]);
      useEffect(
        () => () => {
          scatter.frame.value = null;
        },
        [example],
      );
      return (
        !bridge.offlineReason.value &&
        brush.value && (
          <circle class="cl-brush cl-screen-only" cx={brush.value[0]} cy={brush.value[1]} r={radius.value} />
        )
      );
    },

    Controls() {
      const blockedBy = bridge.offlineReason.value;
      return (
        <>
          <span class="cl-group">
            {Object.entries(MODES).map(([name, label]) => (
              <Button
                key={name}
                label={label}
                pressed={name === mode.value}
                blockedBy={blockedBy}
                onClick={() => {
                  mode.value = name as Stroke["mode"];
                }}
              />
            ))}
          </span>
          <Slider
            label="Brush"
            max={60}
            value={radius.value - SMALLEST_BRUSH}
            text={String(radius.value)}
            blockedBy={blockedBy}
            onChange={(size) => {
              radius.value = size + SMALLEST_BRUSH;
            }}
          />
          {!explorer.shows("toolbar") && <UndoButton bridge={bridge} />}
          <p class="cl-note">
            {blockedBy
              ? "Painting needs Python, and there is none here."
              : "In Python, to_frame() gives the points as they now are."}
          </p>
        </>
      );
    },
  };
}

import type { Point } from "../compute/polygon";

export interface Drag {
  move?(point: Point): void;
  end?(point: Point): void;
  /** The pointer was released where it went down. */
  click?(): void;
}

const CLICK_SLACK = 3;

/** Where an event is within the data area of the plot that it happened in. */
export function pointOf(event: MouseEvent, target = event.target as Element): Point {
  const area = target.closest(".cl-area") ?? target;
  const { left, top, width } = area.getBoundingClientRect();
  // A lesson may be magnified. The layout's own width is rounded, so less than a pixel more is not that.
  const scale = area.clientWidth && Math.abs(width - area.clientWidth) > 1 ? width / area.clientWidth : 1;
  return [(event.clientX - left) / scale, (event.clientY - top) / scale];
}

/** Follow a pointer from its going down until it is released, even outside the plot. */
export function followDrag(down: PointerEvent, drag: Drag): void {
  const area = (down.target as Element).closest(".cl-area") as HTMLElement;
  const start = pointOf(down, area);
  const listeners = new AbortController();
  let [latest, hasMoved] = [start, false];
  const move = (event: PointerEvent) => {
    latest = pointOf(event, area);
    hasMoved ||= Math.hypot(latest[0] - start[0], latest[1] - start[1]) > CLICK_SLACK;
    if (hasMoved) drag.move?.(latest);
  };
  const finish = () => {
    listeners.abort();
    if (hasMoved) drag.end?.(latest);
    else drag.click?.();
  };
  area.setPointerCapture(down.pointerId);
  area.addEventListener("pointermove", move, { signal: listeners.signal });
  area.addEventListener("pointerup", finish, { signal: listeners.signal });
  area.addEventListener("pointercancel", finish, { signal: listeners.signal });
}

/** A drag that reports each move as a change in pixels. */
export function panning(start: Point, pan: (right: number, down: number) => void): Drag {
  let previous = start;
  return {
    move(point) {
      pan(point[0] - previous[0], point[1] - previous[1]);
      previous = point;
    },
  };
}

/** Zoom on Ctrl or Cmd with the wheel, which a pinch also sends. The bare wheel scrolls the notebook. */
export function zoomOnWheel(zoom: (factor: number, point: Point) => void) {
  return (event: WheelEvent): void => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(2 ** (-Math.max(-60, Math.min(60, event.deltaY)) / 120), pointOf(event));
  };
}

/** A key handler from a table of keys. Other keys pass through. */
export function onKeys(actions: Record<string, (event: KeyboardEvent) => void>) {
  return (event: KeyboardEvent): void => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    // Enter belongs to a button that lies over the plot.
    if (event.key === "Enter" && event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key](event);
  };
}

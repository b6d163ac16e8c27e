import type { Size } from "./viewport";

/** Every scene fits this many pixels. A screen shows that layout, enlarged, so each gets the same picture. */
const SLIDE: Size = { width: 1024, height: 576 };
const LARGE_TYPE = 1.25;

/** How much to enlarge a lesson. Type, marks and margins grow together, so no text outgrows its place. */
export function magnificationOf(frame: Size, isPresenting: boolean, isLargeType: boolean): number {
  if (!isPresenting) return isLargeType ? LARGE_TYPE : 1;
  return Math.max(1, Math.min(frame.width / SLIDE.width, frame.height / SLIDE.height));
}

import type { Point } from "./polygon";
import type { Size } from "./viewport";

export interface Label {
  text: string;
  at: Point;
  weight: number;
}

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Of bold type at 11 px. The width is generous, so that no font makes two names touch. */
const [LETTER_WIDTH, LINE_HEIGHT] = [6.8, 14];
const LONGEST = 30;

/** Each label's middle, clear of the others, the edges and the marks. Weightier ones choose first. */
export function placeLabels<Item extends Label>(labels: Item[], size: Size, marks: Point[], radius: number) {
  const taken: Box[] = marks.map(([x, y]) => boxAround([x, y], 2 * radius, 2 * radius));
  const isInside = ({ left, top, width, height }: Box) =>
    left >= 0 && top >= 0 && left + width <= size.width && top + height <= size.height;
  return [...labels]
    .sort((a, b) => b.weight - a.weight)
    .flatMap((label) => {
      const [letters, [x, y]] = [[...label.text], label.at];
      const text = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : label.text;
      const width = LETTER_WIDTH * [...text].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 2 : 1), 0);
      const [across, down] = [radius + width / 2 + 1, radius + LINE_HEIGHT / 2 + 1];
      const inward = Math.max(width / 2, Math.min(size.width - width / 2, x));
      const places: Point[] = [
        ...(radius ? [] : [[inward, y] as Point]),
        ...[1, -1, 3, -3].map(
          (steps): Point => [inward, y + steps * down - Math.sign(steps) * radius * (Math.abs(steps) - 1)],
        ),
        [x + across, y],
        [x - across, y],
      ];
      const isInView = isInside(boxAround(label.at, 0, 0));
      const place = places.find((each) => {
        const box = boxAround(each, width, LINE_HEIGHT);
        return isInView && isInside(box) && !taken.some((other) => overlap(box, other));
      });
      if (!place) return [];
      taken.push(boxAround(place, width, LINE_HEIGHT));
      return [{ ...label, text, at: place }];
    });
}

/** Of some places, the one with the least weighted distance to the others. Their mean may lie between islands. */
export function medoid(places: Point[], weights: number[]): Point {
  const costs = places.map(([x, y]) =>
    places.reduce((sum, [u, v], at) => sum + weights[at] * Math.hypot(x - u, y - v), 0),
  );
  return places[costs.indexOf(Math.min(...costs))];
}

function boxAround([x, y]: Point, width: number, height: number): Box {
  return { left: x - width / 2, top: y - height / 2, width, height };
}

function overlap(a: Box, b: Box): boolean {
  const isApart = (start: number, length: number, other: number, otherLength: number) =>
    start + length <= other || other + otherLength <= start;
  return !isApart(a.left, a.width, b.left, b.width) && !isApart(a.top, a.height, b.top, b.height);
}

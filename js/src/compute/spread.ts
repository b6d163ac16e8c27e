/** The mean squares and products of points about a place: their covariance, if that is their mean. */
export interface Spread {
  xx: number;
  xy: number;
  yy: number;
}

export function spreadOf(x: ArrayLike<number>, y: ArrayLike<number>): Spread {
  let [xx, xy, yy] = [0, 0, 0];
  for (let row = 0; row < x.length; row++)
    [xx, xy, yy] = [xx + x[row] ** 2, xy + x[row] * y[row], yy + y[row] ** 2];
  return { xx: xx / x.length, xy: xy / x.length, yy: yy / x.length };
}

/** The share of the variance that lies along a line, at an angle in degrees. */
export function shareAlong({ xx, xy, yy }: Spread, degrees: number): number {
  const [cos, sin] = directionOf(degrees);
  return (xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin) / (xx + yy || 1);
}

/** The angle of the line that keeps the most. */
export function bestAngle({ xx, xy, yy }: Spread): number {
  return lineAngle((Math.atan2(2 * xy, xx - yy) * 90) / Math.PI);
}

/** A line's angle, as the one that rounds to 0 to 179 degrees. */
export const lineAngle = (degrees: number): number => degrees - 180 * Math.floor((degrees + 0.5) / 180);

export function directionOf(degrees: number): [number, number] {
  return [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
}

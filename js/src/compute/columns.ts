/** The place of one number of clusters on the sweep's axis, and the stretch that a click gives to it. */
export interface Column {
  count: number;
  middle: number;
  left: number;
  width: number;
}

const EVEN_UP_TO = 20;

/** From a number of clusters to pixels. A long range goes by the square root, so that few still get room. */
export function countScale(last: number, width: number): (count: number) => number {
  const bend = last > EVEN_UP_TO ? Math.sqrt : (count: number) => count;
  const [low, high] = [bend(0.5), bend(last > EVEN_UP_TO ? 1.05 * last : last + 0.5)];
  return (count) => (width * (bend(count) - low)) / (high - low);
}

/** Columns that meet halfway between rising counts, and fill the width. */
export function columnsOf(counts: number[], width: number): Column[] {
  const middles = counts.map(countScale(counts[counts.length - 1], width));
  const edges = [0, ...middles.slice(1).map((middle, at) => (middles[at] + middle) / 2), width];
  return counts.map((count, at) => ({
    count,
    middle: middles[at],
    left: edges[at],
    width: edges[at + 1] - edges[at],
  }));
}

/** Those of the counts, most wanted first, whose labels keep clear of each other. */
export function labelled(wanted: number[], x: (count: number) => number, digitWidth: number): number[] {
  const reach = (count: number) => (String(count).length * digitWidth) / 2 + 2.5;
  const kept: number[] = [];
  for (const count of wanted) {
    if (kept.every((other) => Math.abs(x(count) - x(other)) >= reach(count) + reach(other))) kept.push(count);
  }
  return kept;
}

import { isInShare, WIDENING } from "../compute/marks";
import type { Viewport } from "../compute/viewport";
import { FADED } from "./palette";
import type { Pen } from "./pen";
import { type PointStyle, STRENGTHS } from "./points";

const NOBODY = -1;
/** Rows are visited in runs of this length, which read memory in order. */
const RUN = 256;

/**
 * Many points as pixels, shaded by density.
 *
 * Binning happens once a viewport. Each pixel then speaks for one of its rows, so recolouring costs a
 * pass over the pixels rather than over the rows.
 */
export class Raster {
  readonly #canvas = document.createElement("canvas");
  readonly #image: ImageData;
  /** The top left pixel of each row's square, or NOBODY outside the plot. */
  readonly #corners: Int32Array;
  /** A square's pixels, as offsets from its corner. */
  readonly #square: Int32Array;
  readonly #runStarts: Int32Array;
  readonly #owners: Int32Array;
  readonly #counts: Uint32Array;
  readonly #opacities: Uint8Array;

  constructor(
    readonly viewport: Viewport,
    { x, y }: { x: Float32Array; y: Float32Array },
    pixelRatio: number,
  ) {
    const ratio = x.length > 150_000 ? 1 : pixelRatio;
    const side = Math.round(ratio * (x.length > 150_000 ? 1 : x.length > 12_000 ? 2 : 3));
    const width = Math.ceil(viewport.size.width * ratio);
    const height = Math.ceil(viewport.size.height * ratio);
    Object.assign(this.#canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#square = Int32Array.from(
      { length: side ** 2 },
      (_, at) => Math.floor(at / side) * width + (at % side),
    );
    this.#runStarts = scrambledRuns(x.length);

    const [xScale, xShift] = [viewport.xScale * ratio, viewport.xShift * ratio - (side - 1) / 2];
    const [yScale, yShift] = [viewport.yScale * ratio, viewport.yShift * ratio - (side - 1) / 2];
    const corners = new Int32Array(x.length);
    for (let row = 0; row < x.length; row++) {
      const [left, top] = [x[row] * xScale + xShift, y[row] * yScale + yShift];
      const isInside = left >= 0 && top >= 0 && left <= width - side && top <= height - side;
      corners[row] = isInside ? (top | 0) * width + (left | 0) : NOBODY;
    }
    this.#corners = corners;
    const everyRow = new Uint8Array(x.length).fill(1);
    this.#counts = this.#countRows(everyRow);
    this.#owners = this.#claimPixels(everyRow);
    this.#opacities = opacitiesOf(this.#counts, x.length);
  }

  paint(pen: Pen, { labels, colors, selected = null, certainty = null }: PointStyle): void {
    // ImageData is RGBA in memory, which a little-endian word reads as ABGR.
    const words = Uint32Array.from(colors, (color) =>
      Number.parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16),
    );
    const pixels = new Uint32Array(this.#image.data.buffer);
    const [owners, opacities] = [this.#owners, this.#opacities];
    const chosen = selected && this.#litPixels(selected);
    const shading = selected ? null : certainty;
    for (let pixel = 0; pixel < pixels.length; pixel++) {
      if (owners[pixel] === NOBODY) continue;
      const isFaded = chosen !== null && chosen[pixel] === NOBODY;
      const row = chosen && !isFaded ? chosen[pixel] : owners[pixel];
      const strength = isFaded ? FADED : shading ? STRENGTHS[shading[row]] : 1;
      pixels[pixel] = words[labels[row]] | ((opacities[pixel] * strength) << 24);
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    pen.drawImage(this.#canvas, 0, 0, this.viewport.size.width, this.viewport.size.height);
  }

  /** The selected row that lights each pixel. Of pixels that hold other rows too, only a fair share are lit. */
  #litPixels(selected: Uint8Array): Int32Array {
    const [chosen, nSelected, counts] = [
      this.#claimPixels(selected),
      this.#countRows(selected),
      this.#counts,
    ];
    let [nInked, nShared] = [0, 0];
    for (let pixel = 0; pixel < counts.length; pixel++) {
      if (counts[pixel]) nInked++;
      if (nSelected[pixel] && nSelected[pixel] < counts[pixel]) nShared++;
    }
    const leastShare = (WIDENING * nInked) / nShared;
    for (let pixel = 0; pixel < counts.length; pixel++) {
      if (nSelected[pixel] === counts[pixel] || !nSelected[pixel]) continue;
      if (!isInShare(chosen[pixel], Math.max(leastShare, nSelected[pixel] / counts[pixel])))
        chosen[pixel] = NOBODY;
    }
    return chosen;
  }

  #countRows(eligible: Uint8Array): Uint32Array {
    const [corners, counts] = [this.#corners, new Uint32Array(this.#image.width * this.#image.height)];
    for (const offset of this.#square) {
      for (let row = 0; row < corners.length; row++)
        if (corners[row] !== NOBODY) counts[corners[row] + offset] += eligible[row];
    }
    return counts;
  }

  /** For each pixel, the last of its eligible rows to be visited. */
  #claimPixels(eligible: Uint8Array): Int32Array {
    const owners = new Int32Array(this.#image.width * this.#image.height + 1).fill(NOBODY);
    for (const start of this.#runStarts) {
      for (const offset of this.#square) this.#claimForRun(start, offset, eligible, owners);
    }
    return owners;
  }

  #claimForRun(start: number, offset: number, eligible: Uint8Array, owners: Int32Array): void {
    const corners = this.#corners;
    const stop = Math.min(start + RUN, corners.length);
    // Other rows claim a spare pixel: a branch on each row would be mispredicted half the time.
    const spare = owners.length - 1;
    for (let row = start; row < stop; row++) {
      const corner = corners[row];
      if (corner !== NOBODY) owners[spare + Math.imul(eligible[row], corner + offset - spare)] = row;
    }
  }
}

/** The first row of each run, in a scrambled order, so that the table's own order hides no group. */
function scrambledRuns(nRows: number): Int32Array {
  const scramble = (start: number) => Math.imul(start / RUN, 0x9e3779b1);
  const starts = Int32Array.from({ length: Math.ceil(nRows / RUN) }, (_, run) => run * RUN);
  return starts.sort((a, b) => scramble(a) - scramble(b));
}

/** Opacity rises with the logarithm of the count, from a floor at which a lone point still shows. */
function opacitiesOf(counts: Uint32Array, nRows: number): Uint8Array {
  let most = 2;
  for (let pixel = 0; pixel < counts.length; pixel++) most = Math.max(most, counts[pixel]);
  const floor = most > 30 && nRows > 12_000 ? 85 : 150;
  const opacityOf = (count: number) => floor + ((255 - floor) * Math.log(count)) / Math.log(most);
  const common = Uint8Array.from({ length: 256 }, (_, count) => count && opacityOf(count));
  const opacities = new Uint8Array(counts.length);
  for (let pixel = 0; pixel < counts.length; pixel++) {
    opacities[pixel] = counts[pixel] < common.length ? common[counts[pixel]] : opacityOf(counts[pixel]);
  }
  return opacities;
}

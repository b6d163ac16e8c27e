import type { Viewport } from "../compute/viewport";
import { FADED } from "./palette";
import type { Pen } from "./pen";
import type { PointStyle } from "./points";

const NOBODY = -1;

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
  readonly #side: number;
  readonly #owners: Int32Array;
  readonly #opacities: Uint8Array;

  constructor(
    readonly viewport: Viewport,
    { x, y }: { x: Float32Array; y: Float32Array },
    pixelRatio: number,
  ) {
    const ratio = x.length > 150_000 ? 1 : pixelRatio;
    const side = Math.round(ratio * (x.length > 150_000 ? 1 : x.length > 12_000 ? 2 : 3));
    const [width, height] = [viewport.size.width, viewport.size.height].map((length) =>
      Math.ceil(length * ratio),
    );
    Object.assign(this.#canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#side = side;

    const [xScale, xShift] = [viewport.xScale * ratio, viewport.xShift * ratio - (side - 1) / 2];
    const [yScale, yShift] = [viewport.yScale * ratio, viewport.yShift * ratio - (side - 1) / 2];
    const corners = new Int32Array(x.length);
    for (let row = 0; row < x.length; row++) {
      const [left, top] = [x[row] * xScale + xShift, y[row] * yScale + yShift];
      const isInside = left >= 0 && top >= 0 && left <= width - side && top <= height - side;
      corners[row] = isInside ? (top | 0) * width + (left | 0) : NOBODY;
    }
    this.#corners = corners;
    const counts = new Uint32Array(width * height);
    this.#owners = this.#claimPixels(null, counts);
    this.#opacities = opacitiesOf(counts);
  }

  paint(pen: Pen, { labels, colors, selected }: PointStyle): void {
    // ImageData is RGBA in memory, which a little-endian word reads as ABGR.
    const words = Uint32Array.from(colors, (color) =>
      Number.parseInt(color.slice(5, 7) + color.slice(3, 5) + color.slice(1, 3), 16),
    );
    const pixels = new Uint32Array(this.#image.data.buffer);
    const [owners, opacities] = [this.#owners, this.#opacities];
    const chosen = selected && this.#claimPixels(selected, new Uint32Array(pixels.length));
    for (let pixel = 0; pixel < pixels.length; pixel++) {
      if (owners[pixel] === NOBODY) continue;
      const isFaded = chosen !== null && chosen[pixel] === NOBODY;
      const row = chosen && !isFaded ? chosen[pixel] : owners[pixel];
      pixels[pixel] = words[labels[row]] | ((isFaded ? opacities[pixel] * FADED : opacities[pixel]) << 24);
    }
    this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    pen.drawImage(this.#canvas, 0, 0, this.viewport.size.width, this.viewport.size.height);
  }

  /** One row for each pixel, picked evenly among its rows so that the table's order hides no group. */
  #claimPixels(selected: Uint8Array | null, counts: Uint32Array): Int32Array {
    const [corners, side, width] = [this.#corners, this.#side, this.#image.width];
    const owners = new Int32Array(counts.length).fill(NOBODY);
    for (let row = 0; row < corners.length; row++) {
      if (corners[row] === NOBODY || (selected && !selected[row])) continue;
      const chance = Math.imul(row, 0x9e3779b1) >>> 16;
      for (let line = corners[row], down = 0; down < side; down++, line += width) {
        for (let pixel = line; pixel < line + side; pixel++) {
          if (chance * ++counts[pixel] < 0x10000) owners[pixel] = row;
        }
      }
    }
    return owners;
  }
}

/** Opacity rises with the logarithm of the count, from a floor at which a lone point still shows. */
function opacitiesOf(counts: Uint32Array): Uint8Array {
  let most = 2;
  for (let pixel = 0; pixel < counts.length; pixel++) most = Math.max(most, counts[pixel]);
  const floor = most > 30 ? 85 : 150;
  const opacityOf = (count: number) => floor + ((255 - floor) * Math.log(count)) / Math.log(most);
  const common = Uint8Array.from({ length: 256 }, (_, count) => count && opacityOf(count));
  const opacities = new Uint8Array(counts.length);
  for (let pixel = 0; pixel < counts.length; pixel++) {
    opacities[pixel] = counts[pixel] < common.length ? common[counts[pixel]] : opacityOf(counts[pixel]);
  }
  return opacities;
}

import { runsOf } from "../../compute/heatmap";
import { divergingColors, ink, neutral } from "../../draw/palette";
import { type Paint, type Pen, polyline } from "../../draw/pen";
import type { HeatmapScene } from "./scene";

const UNSELECTED_ALPHA = 0.3;

type Box = [left: number, top: number, width: number, height: number];

/** Rectangles gathered by colour, since one path for each keeps both the canvas quick and the SVG small. */
class Boxes extends Map<string, Box[]> {
  add(color: string, ...box: Box): void {
    if (box[2] > 0 && box[3] > 0) this.get(color)?.push(box) ?? this.set(color, [box]);
  }

  paint(pen: Pen, alpha = 1): void {
    pen.globalAlpha = alpha;
    for (const [color, boxes] of this) {
      pen.fillStyle = color;
      pen.beginPath();
      for (const box of boxes) pen.rect(...box);
      pen.fill();
    }
    pen.globalAlpha = 1;
  }
}

export const layersOf = (scene: HeatmapScene): Paint[] => [
  (pen) => {
    paintTree(pen, scene);
    paintStrips(pen, scene);
  },
  (pen) => paintCells(pen, scene),
];

function paintCells(pen: Pen, { heatmap, layout, selected, explorer, nBands }: HeatmapScene): void {
  const [{ xs, ys, selected: gauge }, isDark] = [layout.value, explorer.page.isDark.value];
  const [colors, nColumns, shares] = [divergingColors(isDark), heatmap.columns.length, selected.value];
  const [full, faded] = [new Boxes(), new Boxes()];
  for (let band = 0; band < nBands; band++) {
    const [top, height] = [ys[band], ys[band + 1] - ys[band]];
    const boxes = shares && shares[band] < 0.5 ? faded : full;
    for (let column = 0; column < nColumns; column++) {
      const share = Math.max(-1, Math.min(1, heatmap.scores[band * nColumns + column] / heatmap.reach));
      const color = colors[Math.round(((share + 1) / 2) * (colors.length - 1))] ?? neutral(isDark);
      boxes.add(color, xs[column], top, xs[column + 1] - xs[column], height);
    }
    if (shares?.[band])
      full.add(ink(isDark), gauge.left, top, Math.max(1, shares[band] * gauge.width), height);
  }
  faded.paint(pen, UNSELECTED_ALPHA);
  full.paint(pen);
}

function paintStrips(pen: Pen, { heatmap, layout, stripColors, explorer, nBands }: HeatmapScene): void {
  const [{ ys, clusters, strip: span }, { strip, sizes }, boxes] = [layout.value, heatmap, new Boxes()];
  for (const [first, end] of runsOf(heatmap.clusters))
    boxes.add(
      explorer.colorOf(heatmap.clusters[first]),
      clusters.left,
      ys[first],
      clusters.width,
      ys[end] - ys[first],
    );
  for (let band = 0; strip && band < nBands; band++) {
    let left = span.left;
    for (const [level, color] of stripColors.value.entries()) {
      const width = (span.width * strip.counts[band * strip.levels.length + level]) / (sizes[band] || 1);
      boxes.add(color, left, ys[band], width, ys[band + 1] - ys[band]);
      left += width;
    }
  }
  boxes.paint(pen);
}

function paintTree(pen: Pen, { heatmap: { branches }, layout, explorer }: HeatmapScene): void {
  const { tree, top, tall } = layout.value;
  const x = (height: number) => tree.left + 1 + (tree.width + 2) * (1 - height);
  const y = (place: number) => top + place * tall;
  Object.assign(pen, { strokeStyle: ink(explorer.page.isDark.value), lineWidth: 0.7 });
  pen.beginPath();
  for (let at = 0; at < branches.length; at += 4) {
    const [place, height, parentPlace, parentHeight] = branches.subarray(at, at + 4);
    polyline(pen, [
      [x(height), y(place)],
      [x(parentHeight), y(place)],
      [x(parentHeight), y(parentPlace)],
    ]);
  }
  pen.stroke();
}

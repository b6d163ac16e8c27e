import { computed } from "@preact/signals";
import { FEW_CLUSTERS } from "../../compute/crowding";
import { ease, trailOf } from "../../compute/replay";
import { histogram } from "../../compute/strip";
import { paintCells } from "../../draw/cells";
import { paintHistogram } from "../../draw/histogram";
import { FADED, ink } from "../../draw/palette";
import { circle, type Paint, polyline } from "../../draw/pen";
import { markRadius, paintMarks } from "../../draw/points";
import type { ScatterScene } from "../../state/scatter";

const BIN_WIDTH = 12;

/** The scatter's canvases. They are separate so that gliding centres never repaint the points. */
export function scatterLayers(scene: ScatterScene) {
  const { explorer } = scene;

  const binsOf = (mask: Uint8Array | null) => {
    if (!scene.isStrip.value) return null;
    const { width } = scene.size.value;
    const [from, to] = [0, width].map((left) => scene.viewport.value.fromPixels([left, 0])[0]);
    return histogram(scene.points.value.x, scene.labels.value, from, to, Math.ceil(width / BIN_WIDTH), mask);
  };
  const bins = computed(() => binsOf(null));

  const cells: Paint = (pen) => {
    const trace = scene.trace.value;
    // A mixture's borders are curves, which the nearest centre does not give.
    if (scene.view.value?.kind === "projection" || trace?.caption !== null || trace.isSoft) return;
    if (scene.glide.arrival.value < 1) return;
    paintCells(pen, scene.viewport.value, scene.centers.value, scene.clusterColors.value);
  };

  const points: Paint = (pen, size) => {
    const style = {
      labels: scene.labels.value,
      colors: scene.colors.value,
      selected: explorer.selection.mask.value,
      certainty: scene.certainty.value,
    };
    const [viewport, fade] = [scene.viewport.value, scene.fade.value];
    if (scene.raster.value) {
      scene.raster.value.paint(pen, style);
    } else if (fade) {
      // A row that changes cluster fills with its new colour from the middle.
      const radius = markRadius(style.labels.length);
      const grown = (row: number) =>
        style.labels[row] === fade.from[row] ? 0 : radius * ease(fade.progress);
      paintMarks(pen, viewport, scene.points.value, { ...style, labels: fade.from });
      paintMarks(pen, viewport, scene.points.value, style, grown, 1);
    } else {
      paintMarks(pen, viewport, scene.points.value, style);
    }
    if (!bins.value) return;
    const selected = style.selected && binsOf(style.selected);
    paintHistogram(pen, size, bins.value, style.colors, selected ? FADED : 1);
    if (selected) paintHistogram(pen, size, { ...bins.value, counts: selected.counts }, style.colors);
  };

  const trails: Paint = (pen) => {
    const [trace, viewport] = [scene.trace.value, scene.viewport.value];
    if (!trace || scene.isStrip.value || !explorer.shows("steps")) return;
    if (!scene.view.value?.isLinear || scene.glide.arrival.value < 1) return;
    // Trails would hide the result, so they show only on the way to it.
    const areMany = trace.colors.length > FEW_CLUSTERS;
    if (trace.sizes && explorer.playback.position.value >= explorer.playback.last.value) return;
    const passed = Math.min(Math.floor(explorer.playback.position.value), trace.steps.length - 1);
    const isJumping = trace.steps[explorer.playback.step.value].kind === "relocate";
    pen.strokeStyle = pen.fillStyle = ink(explorer.page.isDark.value);
    pen.globalAlpha = areMany ? 0.3 : 0.65;
    pen.lineWidth = 1.2;
    for (const center of scene.centers.value) {
      const stops = trailOf(trace, center.cluster, passed).map((stop) => viewport.toPixels(...stop));
      pen.beginPath();
      polyline(pen, isJumping ? stops : [...stops, viewport.toPixels(center.x, center.y)]);
      pen.stroke();
      pen.beginPath();
      for (const [x, y] of stops) circle(pen, x, y, 1.7);
      pen.fill();
    }
  };

  return { layers: { cells, points, trails }, bins };
}

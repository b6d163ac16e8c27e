import { Delaunay } from "d3-delaunay";
import type { Center } from "../compute/replay";
import type { Viewport } from "../compute/viewport";
import type { ColorTable } from "./palette";
import { type Pen, polyline } from "./pen";

/** Each centre's Voronoi cell. They are true only when the plot shows the whole clustered space. */
export function paintCells(pen: Pen, viewport: Viewport, centers: Center[], colors: ColorTable): void {
  if (!centers.length) return;
  const sites = centers.map(({ x, y }) => viewport.toPixels(x, y));
  const voronoi = Delaunay.from(sites).voronoi([-2, -2, viewport.size.width + 2, viewport.size.height + 2]);
  pen.lineWidth = 1;
  for (const cell of voronoi.cellPolygons()) {
    pen.fillStyle = pen.strokeStyle = colors[centers[cell.index].cluster];
    pen.beginPath();
    polyline(pen, cell);
    pen.globalAlpha = 0.07;
    pen.fill();
    pen.globalAlpha = 0.3;
    pen.stroke();
  }
}

import { ellipseOf, shapeAt } from "../../compute/replay";
import { STRIP_MIDDLE } from "../../compute/strip";
import type { ScatterScene } from "../../state/scatter";

/** One column has no spread upwards, so there an ellipse is just taller than the strip. */
const STRIP_VARIANCE = 0.07 ** 2;

/** The shadow of each Gaussian on a linear map. */
export function Ellipses({ scene }: { scene: ScatterScene }) {
  const [trace, viewport, isStrip] = [scene.trace.value, scene.viewport.value, scene.isStrip.value];
  if (!trace?.shapes) return null;
  const [{ xScale, yScale }, position] = [viewport, scene.explorer.playback.position.value];
  // Many ellipses give way to the points.
  const opacity = Math.min(1, Math.sqrt(6 / trace.colors.length)) * scene.glide.arrival.value;
  return (
    <g class="cl-ellipses" opacity={opacity}>
      {scene.centers.value.map(({ cluster, x, y }) => {
        const [across, shared, up] = shapeAt(trace, cluster, position) as number[];
        const { long, short, degrees } = ellipseOf(
          across * xScale ** 2,
          shared * xScale * yScale,
          (isStrip ? STRIP_VARIANCE : up) * yScale ** 2,
        );
        return (
          <ellipse
            key={cluster}
            rx={long}
            ry={Math.max(0.5, short)}
            stroke={scene.clusterColors.value[cluster]}
            transform={`translate(${viewport.toPixels(x, isStrip ? STRIP_MIDDLE : y)}) rotate(${degrees})`}
          />
        );
      })}
    </g>
  );
}

import { plural } from "../../compute/format";
import { NO_ZOOM } from "../../compute/viewport";
import { Button } from "../../controls/Button";
import type { ScatterScene } from "../../state/scatter";

const [INSET, MOST_ARROWS] = [7, 100];

/** An arrow at the plot's edge for each row that the view leaves out. */
export function FarArrows({ scene }: { scene: ScatterScene }) {
  if (scene.showsFarRows.value || scene.zoom.value !== NO_ZOOM) return null;
  const { width, height } = scene.size.value;
  return scene.bulk.value?.far.slice(0, MOST_ARROWS).map((row) => {
    const [x, y] = scene.pixelOf(row);
    const [right, down] = [x - width / 2, y - height / 2];
    const share = Math.min((width / 2 - INSET) / Math.abs(right), (height / 2 - INSET) / Math.abs(down));
    const place = [width / 2 + share * right, height / 2 + share * down];
    return (
      share < 1 && (
        <path
          key={row}
          class="cl-far"
          d="M6 0L-5 5V-5Z"
          fill={scene.colors.value[scene.labels.value[row]]}
          transform={`translate(${place}) rotate(${(Math.atan2(down, right) * 180) / Math.PI})`}
        />
      )
    );
  });
}

export function FarRowsButton({ scene }: { scene: ScatterScene }) {
  const [far, isShown] = [scene.bulk.value?.far, scene.showsFarRows.value];
  if (!far) return null;
  return (
    // The press must not start a lasso.
    <span class="cl-map-offer cl-far-offer" onPointerDown={(event) => event.stopPropagation()}>
      <Button
        label={isShown ? "Fit the other rows" : `Show ${plural(far.length, "far row")}`}
        hint="Far rows are always clustered. They are left out of the view, so that the others have room."
        class="cl-quiet"
        onClick={() => scene.showFarRows(!isShown)}
      />
    </span>
  );
}

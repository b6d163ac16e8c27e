import { useEffect } from "preact/hooks";
import { formatScore } from "../../compute/format";
import type { Point } from "../../compute/polygon";
import { Swatch } from "../../controls/Swatch";
import { Portrait } from "../../draw/portraits/Portrait";
import type { ScatterScene } from "../../state/scatter";

const OFFSET = 12;
const ASK_AFTER_MS = 80;

function hoveredPixel(scene: ScatterScene): Point | null {
  const row = scene.explorer.hovered.value;
  return row !== null && Number.isFinite(scene.points.value.x[row]) ? scene.pixelOf(row) : null;
}

export function HoverRing({ scene }: { scene: ScatterScene }) {
  const pixel = hoveredPixel(scene);
  return pixel && <circle class="cl-ring cl-screen-only" cx={pixel[0]} cy={pixel[1]} r={6} />;
}

export function Tooltip({ scene }: { scene: ScatterScene }) {
  const { explorer } = scene;
  const [row, pixel, known] = [explorer.hovered.value, hoveredPixel(scene), explorer.rowValues.value];
  const space = explorer.projection.value?.space;
  const index = (row ?? 0) - (known?.first ?? 0);
  const values = known?.names[index] === undefined ? null : known;

  const portrayed = explorer.rowPortrait.value;
  const portrait = portrayed?.row === row ? portrayed?.portrait : null;
  const isLacking =
    !values || Boolean(portrayed && portrayed.row !== row && !explorer.bridge.offlineReason.value);

  // Pictures, and the values of a large table, stay in Python, which sends one row at a time.
  useEffect(() => {
    if (row === null || !isLacking || !space) return;
    const ask = () => explorer.bridge.request("hover", { space, row }, { series: "hover", isQuiet: true });
    const timer = setTimeout(ask, ASK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [explorer, row, isLacking, space]);
  if (row === null || !pixel) return null;

  const [standing, coloring] = [scene.standingOf(row), scene.coloring.value];
  const fields = values?.columns.map(([label, cells]) => [label, cells[index]]) ?? [];
  if (coloring && !coloring.isContinuous && !fields.some(([label]) => label === coloring.label)) {
    fields.push([coloring.label, coloring.levels[coloring.codes[row]] ?? coloring.rest]);
  }
  for (const [label, score] of [
    ["Probability", standing?.probability],
    ["Silhouette", standing?.silhouette],
  ] as const)
    if (typeof score === "number") fields.push([label, formatScore(score)]);

  const { width, height } = scene.size.value;
  // The keys can visit a row that is out of view.
  const [x, y] = [Math.max(0, Math.min(width, pixel[0])), Math.max(0, Math.min(height, pixel[1]))];
  const place = {
    ...(x < width / 2 ? { left: `${x + OFFSET}px` } : { right: `${width - x + OFFSET}px` }),
    top: `${y}px`,
    translate: `0 ${(-100 * y) / height}%`,
  };
  return (
    <div class="cl-tooltip" role="tooltip" aria-live="polite" style={place}>
      <strong>{values?.names[index]}</strong>
      {standing && (
        <div>
          <Swatch color={explorer.colorOf(standing.cluster)} /> {explorer.nameOf(standing.cluster)}
        </div>
      )}
      {portrait && <Portrait portrait={portrait} color={explorer.colorOf(standing?.cluster ?? -1)} />}
      <dl>
        {fields.flatMap(([label, text], field) => [
          <dt key={`${field}t`}>{label}</dt>,
          <dd key={`${field}d`}>{text}</dd>,
        ])}
      </dl>
    </div>
  );
}

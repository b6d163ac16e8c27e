import { format } from "d3-format";
import { formatNumber, formatPercent, plural } from "../../compute/format";
import { Swatch } from "../../controls/Swatch";
import type { HeatmapScene, Spot } from "./scene";

const OFFSET = 6;
const MOST_LEVELS = 3;

function boxOf(scene: HeatmapScene, { band, column }: Spot) {
  const { xs, ys, clusters } = scene.layout.value;
  const [left, right] = column === null ? [clusters.left, xs[xs.length - 1]] : xs.slice(column);
  const [top, bottom] = band === null ? [ys[0], ys[ys.length - 1]] : ys.slice(band);
  return { x: left, y: top, width: right - left, height: Math.max(1, bottom - top) };
}

export function Cursor({ scene }: { scene: HeatmapScene }) {
  const spot = scene.spot.value;
  return spot && <rect class="cl-ring cl-screen-only" {...boxOf(scene, spot)} />;
}

/** The values under the pointer or the keys' cursor, in the user's units. */
export function Reading({ scene }: { scene: HeatmapScene }) {
  const [spot, { heatmap, explorer, isByRow }] = [scene.spot.value, scene];
  if (!spot) return null;
  const { band, column } = spot;
  const [box, { width, height }] = [boxOf(scene, spot), scene.size.value];
  const [x, after] = column === null ? [scene.layout.value.xs[0], 0] : [box.x, box.width];
  const place = {
    ...(x < width / 2 ? { left: `${x + after + OFFSET}px` } : { right: `${width - x + OFFSET}px` }),
    top: `${box.y}px`,
    translate: `0 ${(-100 * box.y) / height}%`,
  };
  return (
    <div class="cl-tooltip" role="tooltip" aria-live="polite" style={place}>
      {band !== null && (
        <>
          {isByRow && <strong>{heatmap.names?.[band] ?? plural(heatmap.sizes[band], "row")}</strong>}
          <div>
            <Swatch color={explorer.colorOf(heatmap.clusters[band])} />{" "}
            {heatmap.isMixed[band] ? "Mostly " : ""}
            {explorer.nameOf(heatmap.clusters[band])}
          </div>
        </>
      )}
      {column !== null && <strong>{heatmap.columns[column].label}</strong>}
      <dl>
        {[...valuesAt(scene, spot), ...levelsAt(scene, spot)].flatMap(([label, text], at) => [
          <dt key={`${at}t`}>{label}</dt>,
          <dd key={`${at}d`}>{text}</dd>,
        ])}
      </dl>
      {band === null && column !== null && scene.canColorBy(column) && (
        <div class="cl-note">
          Click to colour the scatter by {scene.isColoredBy(column) ? "cluster" : "it"}.
        </div>
      )}
    </div>
  );
}

function valuesAt({ heatmap, selected }: HeatmapScene, { band, column }: Spot): string[][] {
  const share = band === null ? 0 : selected.value?.[band];
  const ofSelection = share && !heatmap.names ? [["Selected", formatPercent(share)]] : [];
  if (column === null) return ofSelection;
  const { isRate, overall } = heatmap.columns[column];
  const noun = isRate ? "Share" : "Mean";
  const at = (band ?? 0) * heatmap.columns.length + column;
  const [own, all] = [band === null ? Number.NaN : heatmap.means[at], overall ?? Number.NaN];
  const show = (value: number) => {
    if (Number.isNaN(value)) return "missing";
    if (isRate) return format(".1~%")(value);
    // Enough digits for the two to differ, as latitudes need.
    const digits = Math.ceil(Math.log10(Math.abs(all / (own - all)))) + 2;
    return digits > 4 && digits <= 12 ? format(`,.${digits}~r`)(value) : formatNumber(value);
  };
  const ofAll = [`${noun} of all rows`, show(all)];
  if (band === null) return [ofAll];
  if (heatmap.sizes[band] > 1) return [[noun, show(own)], ofAll, ...ofSelection];
  return [["Value", isRate && !Number.isNaN(own) ? (own ? "yes" : "no") : show(own)], ofAll];
}

/** The strip's commonest levels in a band. */
function levelsAt({ heatmap: { strip, sizes } }: HeatmapScene, { band, column }: Spot): string[][] {
  if (!strip || band === null || (column !== null && sizes[band] > 1)) return [];
  const counts = strip.levels.map((level, at) => ({
    level,
    count: strip.counts[band * strip.levels.length + at],
  }));
  return counts
    .filter(({ count }) => count > 0)
    .sort((one, other) => other.count - one.count)
    .slice(0, MOST_LEVELS)
    .map(({ level, count }) =>
      sizes[band] === 1 ? [strip.label, level] : [level, formatPercent(count / sizes[band])],
    );
}

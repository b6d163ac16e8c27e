import type { CurvePortrait } from "../../bridge/contract";
import { formatNumber } from "../../compute/format";

const OF_A_GROUP =
  "The mean curve. Four in five of the rows lie in the band, and the dashed line is all rows' mean";

export function Curve({ portrait, color }: { portrait: CurvePortrait; color: string }) {
  const { line, band, overall, ends, extent } = portrait;
  const [low, high] = extent;
  const points = (values: number[]) =>
    values.map((value, at) => `${at},${((100 * (high - value)) / (high - low || 1)).toFixed(1)}`);
  const label = band ? OF_A_GROUP : "The row's curve. The dashed line is all rows' mean";
  return (
    <span class="cl-curve" title={label}>
      <span class="cl-note cl-curve-values">
        <span>{formatNumber(high)}</span>
        <span>{formatNumber(low)}</span>
      </span>
      <svg
        viewBox={`0 -2 ${line.length - 1 || 1} 104`}
        preserveAspectRatio="none"
        role="img"
        aria-label={label}
      >
        {band && (
          <polygon points={[...points(band[0]), ...points(band[1]).reverse()].join(" ")} fill={color} />
        )}
        <polyline class="cl-curve-overall" points={points(overall).join(" ")} />
        <polyline points={points(line).join(" ")} stroke={color} />
      </svg>
      <span class="cl-note cl-curve-ends">
        <span class="cl-clip">{ends[0]}</span>
        <span class="cl-clip">{ends[1]}</span>
      </span>
    </span>
  );
}

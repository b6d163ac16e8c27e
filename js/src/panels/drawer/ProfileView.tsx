import type { Profile } from "../../bridge/contract";
import { formatNumber, formatPercent, formatScore, plural } from "../../compute/format";

/** Effects of this many standard deviations fill a bar. */
const FULL_EFFECT = 2.5;

export function summarise({ size, share, silhouette }: Profile): string {
  const quality = silhouette === null ? "" : ` · silhouette ${formatScore(silhouette)}`;
  return `${plural(size, "row")} (${formatPercent(share)})${quality}`;
}

/** What sets a group of rows apart from the rest: a cluster, or the selection. */
export function ProfileView({ profile, color }: { profile: Profile; color: string }) {
  const { distinctions, typical, mixes } = profile;
  return (
    <div class="cl-profile">
      {distinctions.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Set apart by</th>
              <td />
              <th class="cl-number">Mean</th>
              <th class="cl-number">Rest</th>
            </tr>
          </thead>
          <tbody>
            {distinctions.map(({ column, mean, rest_mean, effect }) => (
              <tr key={column}>
                <td class="cl-clip" title={column}>
                  {column}
                </td>
                <td title={`${formatScore(effect)} standard deviations from the rest`}>
                  <SignedBar share={effect / FULL_EFFECT} color={color} />
                </td>
                <td class="cl-number">{formatNumber(mean)}</td>
                <td class="cl-number cl-note">{formatNumber(rest_mean)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <dl>
        {mixes.flatMap(({ column, levels, shares }) => [
          <dt key={`${column} name`} class="cl-clip" title={column}>
            {column}
          </dt>,
          <dd key={column}>
            {levels
              .map((level, at) => `${level} ${shares[at] < 0.005 ? "<1%" : formatPercent(shares[at])}`)
              .join(", ")}
          </dd>,
        ])}
        <dt>Typical</dt>
        <dd>{typical.map(({ name }) => name).join(", ")}</dd>
      </dl>
    </div>
  );
}

/** A bar to the left or the right of a midline. `share` runs from -1 to 1. */
export function SignedBar({ share, color }: { share: number; color: string }) {
  const width = 50 * Math.min(1, Math.abs(share));
  return (
    <span class="cl-signed-bar">
      <span style={{ left: `${share < 0 ? 50 - width : 50}%`, width: `${width}%`, background: color }} />
    </span>
  );
}

import { useSignal } from "@preact/signals";
import type { Marker, Profile } from "../../bridge/contract";
import { formatCount, formatPercent, formatScore, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Portrait } from "../../draw/portraits/Portrait";

const MARKERS_AT_FIRST = 5;
const RULE_HINT = "The share of these rows that meet the rule, and of the rows that meet it that are these";

export function summarise({ size, share, silhouette }: Profile): string {
  const quality = silhouette === null ? "" : ` · silhouette ${formatScore(silhouette)}`;
  return `${plural(size, "row")} (${share < 0.005 ? "<1%" : formatPercent(share)})${quality}`;
}

interface ProfileProps {
  profile: Profile;
  color: string;
  /** The figures that every card shows, in place of the same columns' markers. */
  pinned?: Marker[];
  /** The heading of the figures that these are set against. */
  rest?: string;
}

/** What sets a group of rows apart from the rest: a cluster, or the selection. */
export function ProfileView({ profile, color, pinned = [], rest = "Rest" }: ProfileProps) {
  const { rule, keywords, typical, portrait } = profile;
  const quoted = typical.filter(({ text }) => text);
  return (
    <div class="cl-profile">
      {portrait && <Portrait portrait={portrait} color={color} />}
      {keywords.map(({ column, words }) => (
        <p key={column} class="cl-keywords">
          {keywords.length > 1 && <span class="cl-note">{column}: </span>}
          <strong>{words.join(" · ")}</strong>
        </p>
      ))}
      {quoted.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: long texts scroll, which the keyboard must reach
        <ul class="cl-quotes" aria-label="Typical texts" tabIndex={0}>
          {quoted.map(({ position, text }) => (
            <li key={position}>{text}</li>
          ))}
        </ul>
      )}
      {rule && (
        <p class="cl-rule">
          <strong>{rule.text}</strong>
          <span class="cl-note" title={RULE_HINT}>
            Covers {rule.shown[0]} · right {rule.shown[1]} of the time
          </span>
        </p>
      )}
      <Markers profile={profile} color={color} pinned={pinned} rest={rest} />
      {!quoted.length && portrait?.kind !== "image" && (
        <p class="cl-note">Typical: {typical.map(({ name }) => name).join(", ")}</p>
      )}
    </div>
  );
}

function Markers({ profile, color, pinned, rest }: Required<ProfileProps>) {
  const isExpanded = useSignal(false);
  const others = profile.distinctions.filter(({ column }) => !pinned.some((pin) => pin.column === column));
  const shown = isExpanded.value ? others : others.slice(0, MARKERS_AT_FIRST);
  const nUnsent = profile.n_markers - profile.distinctions.length;
  if (!pinned.length && !others.length)
    return profile.keywords.length || profile.portrait ? null : (
      <p class="cl-note">No column on its own sets these rows apart.</p>
    );
  return (
    <div>
      <table>
        <thead>
          <tr>
            <th>Column</th>
            <td />
            <th class="cl-number">Here</th>
            <th class="cl-number">{rest}</th>
          </tr>
        </thead>
        <tbody class="cl-pinned">{pinned.map((marker) => markerRow(marker, null))}</tbody>
        <tbody>{shown.map((marker) => markerRow(marker, color))}</tbody>
      </table>
      {isExpanded.value && nUnsent > 0 && (
        <p class="cl-note">markers() lists {formatCount(nUnsent)} weaker ones too.</p>
      )}
      {others.length > MARKERS_AT_FIRST && (
        <Button
          label={isExpanded.value ? "Show fewer" : `Show ${others.length - MARKERS_AT_FIRST} more`}
          class="cl-quiet cl-more"
          expanded={isExpanded.value}
          onClick={() => {
            isExpanded.value = !isExpanded.value;
          }}
        />
      )}
    </div>
  );
}

/** A pinned figure is not ranked, so it has no bar. */
function markerRow({ column, level, measure, shown, strength }: Marker, color: string | null) {
  return (
    <tr key={`${column} ${level}`}>
      <td class="cl-marker" colSpan={color ? 1 : 2}>
        {level === null ? column : `${column}: ${level}`}
        {measure !== "rate" && <span class="cl-note"> {measure}</span>}
      </td>
      {color && (
        <td title={`Strength ${formatScore(strength)}, where 1 and -1 mean no overlap with the rest`}>
          <SignedBar share={strength} color={color} />
        </td>
      )}
      <td class="cl-number">{shown[0]}</td>
      <td class="cl-number cl-note">{shown[1]}</td>
    </tr>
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

import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

const MOST_NAMED = 3;

/** How far to trust the clusters on screen. The line is there from the start, so no plot moves. */
export function TrustLine({ explorer }: PanelProps) {
  const { bridge, cut } = explorer;
  const trust = explorer.trust.value;
  if (explorer.options.value.isProvisional) {
    const text = "Provisional: this is k-means, while other methods are tried…";
    return <p class="cl-trust cl-note">{explorer.isHalted.value ? "Provisional: this is k-means." : text}</p>;
  }
  // A cut that Python has yet to match is not the one that was judged.
  if (!trust || (cut.pending.value !== null && !cut.isMatched.value)) return <p class="cl-trust" />;
  const { run, summary, parts } = trust;
  const texts = parts.map((cluster) => explorer.names.value?.names[cluster]);
  const names = texts.map((text, at) => (text ? `“${text}”` : `${parts[at]}`));
  const which =
    parts.length > MOST_NAMED
      ? `${parts.length} of them`
      : `Clusters ${names.slice(0, -1).join(", ")} and ${names.at(-1)}`;
  return (
    <p class="cl-trust" aria-live="polite">
      {summary}
      {parts.length > 0 && (
        <>
          {` ${which} are parts of one group. `}
          <Button
            label="Merge them"
            actsOnce
            hint={`Merge clusters ${parts.join(", ")}`}
            blockedBy={bridge.offlineReason.value}
            onClick={() => bridge.request("merge", { run, clusters: parts })}
          />
        </>
      )}
    </p>
  );
}

import { useMemo } from "preact/hooks";
import { captionOf } from "../compute/caption";
import { plural } from "../compute/format";
import { Transport } from "../controls/Transport";
import type { PanelProps } from "../state/explorer";

export function Steps({ explorer }: PanelProps) {
  const { playback, cut } = explorer;
  const [trace, pendingCut] = [explorer.trace.value, cut.pending.value];
  const costs = useMemo(() => trace?.steps.map(({ cost }) => cost), [trace]);
  if (pendingCut !== null) {
    const caption = `The tree, cut into ${plural(pendingCut, "cluster")}`;
    return <Transport playback={playback} caption={caption} blockedBy="Only k-means has steps to play." />;
  }
  return (
    <Transport
      playback={playback}
      caption={trace ? captionOf(trace, playback.step.value) : ""}
      curve={costs}
      blockedBy={
        trace ? trace.method !== "kmeans" && "Only k-means has steps to play." : "There is no run yet."
      }
    />
  );
}

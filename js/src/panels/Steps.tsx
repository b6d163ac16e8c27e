import { useMemo } from "preact/hooks";
import { captionOf } from "../compute/caption";
import { plural } from "../compute/format";
import { Transport } from "../controls/Transport";
import type { PanelProps } from "../state/explorer";

export function Steps({ explorer }: PanelProps) {
  const { playback, cut } = explorer;
  const [trace, pendingCut] = [explorer.trace.value, cut.pending.value];
  const costs = useMemo(() => trace?.steps.map(({ cost }) => cost), [trace]);
  const cutCaption = pendingCut !== null && `The tree, cut into ${plural(pendingCut, "cluster")}`;
  const hasNoSteps = Boolean(cutCaption || trace?.caption);
  return (
    <Transport
      playback={playback}
      caption={cutCaption || (trace ? captionOf(trace, playback.step.value) : "")}
      curve={hasNoSteps ? undefined : costs}
      blockedBy={hasNoSteps ? "This method has no steps to play." : !trace && "There is no run yet."}
    />
  );
}

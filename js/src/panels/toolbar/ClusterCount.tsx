import { useSignal } from "@preact/signals";
import { Button } from "../../controls/Button";
import { useSliding } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

const SLIDER_MOST = 20;

export function ClusterCount({ explorer }: PanelProps) {
  const count = explorer.cut.pending.value ?? explorer.count.value;
  const most = explorer.options.value.maxClusters;
  const blockedBy = explorer.countObstacle.value;
  const { hasCount, takesCount } = explorer.method.value;
  const isAuto =
    explorer.settings.values.value.n_clusters === "auto" && hasCount && !explorer.cut.pending.value;
  // The range follows the count, but not during a drag, which would move the thumb under the pointer.
  const heldReach = useSignal<number | null>(null);
  const reach = heldReach.value ?? (count < SLIDER_MOST ? SLIDER_MOST : Math.ceil(1.25 * count));
  const letGo = () => {
    heldReach.value = null;
  };
  const setCount = (n_clusters: number | "auto", gesture?: string) =>
    explorer.settings.set({ n_clusters }, gesture);
  const obstacleTo = (n_clusters: number | "auto") =>
    blockedBy || explorer.settings.obstacleTo({ n_clusters });
  const sliding = useSliding((wanted, gesture) =>
    setCount(explorer.settings.nearestHeld("n_clusters", wanted), gesture),
  );
  const trace = explorer.trace.value;
  const isFound = trace && !trace.hasFailed && trace.run === explorer.options.value.run;
  // A number that the method finds is not known until it has, unless it is the one that is being drawn.
  const isKnown = isFound || explorer.cut.pending.value || (hasCount && !isAuto) || (trace && !trace.sizes);
  const shown = isKnown ? count : explorer.isHalted.value || trace?.hasFailed ? "–" : "…";
  if (!takesCount) {
    return (
      <span class="cl-field cl-count" title={blockedBy || undefined}>
        Clusters <strong>{shown}</strong>
      </span>
    );
  }
  return (
    <span class="cl-field cl-count">
      <span>Clusters</span>
      <Button
        label="Fewer clusters"
        icon="minus"
        blockedBy={(count <= 1 && "There cannot be fewer than one.") || obstacleTo(count - 1)}
        onClick={() => setCount(count - 1)}
      />
      <strong>{shown}</strong>
      <Button
        label="More clusters"
        icon="plus"
        blockedBy={(count >= most && `The most here is ${most}.`) || obstacleTo(count + 1)}
        onClick={() => setCount(count + 1)}
      />
      <input
        type="range"
        aria-label="Clusters"
        title={blockedBy || undefined}
        min={1}
        max={explorer.settings.nearestHeld("n_clusters", Math.min(most, reach))}
        onPointerDown={() => {
          heldReach.value = reach;
        }}
        onPointerUp={letGo}
        onPointerCancel={letGo}
        onBlur={letGo}
        value={count}
        disabled={Boolean(blockedBy)}
        {...sliding}
      />
      <Button
        label="Auto"
        hint="Take the number that the measures suggest"
        pressed={isAuto}
        blockedBy={obstacleTo(isAuto ? count : "auto")}
        onClick={() => setCount(isAuto ? count : "auto")}
      />
    </span>
  );
}

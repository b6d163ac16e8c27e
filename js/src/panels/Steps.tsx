import { useMemo, useRef } from "preact/hooks";
import { captionOf, scoreOf } from "../compute/caption";
import { plural } from "../compute/format";
import { Button } from "../controls/Button";
import { Described } from "../controls/Described";
import { Transport } from "../controls/Transport";
import type { PanelProps } from "../state/explorer";

const heightOf = (bar: Element | null) => (bar && Number.parseFloat(getComputedStyle(bar).height)) || 0;

export function Steps({ explorer }: PanelProps) {
  const { playback, cut } = explorer;
  const [trace, pendingCut] = [explorer.trace.value, cut.pending.value];
  const costs = useMemo(() => trace?.steps.map((step) => scoreOf(trace, step)), [trace]);
  const cutCaption = pendingCut !== null && `The tree, cut into ${plural(pendingCut, "cluster")}`;
  const caption = cutCaption || (trace ? captionOf(trace, playback.step.value) : "");
  const controls = explorer.options.value.controls.filter(({ place }) => place === "steps");
  const options = explorer.shows("toolbar") && controls.length > 0 && (
    <span class="cl-field">
      <Described controls={controls} settings={explorer.settings} />
    </span>
  );
  const hasSteps = !(cutCaption || trace?.caption);
  // The bar keeps its room when its controls go, or the tree below would jump from under a drag of the cut.
  const room = useRef<number | null>(null);
  if (hasSteps) room.current = null;
  else room.current ??= heightOf(explorer.page.root.querySelector(".cl-transport"));
  return !hasSteps ? (
    <div class="cl-transport" style={{ minHeight: room.current ? `${room.current}px` : undefined }}>
      {options}
      <span class="cl-caption">{caption}</span>
      {cutCaption && explorer.bridge.offlineReason.value && (
        <Button label="Back to the earlier clusters" onClick={() => cut.drop()} />
      )}
    </div>
  ) : (
    <Transport
      playback={playback}
      caption={caption}
      curve={costs}
      blockedBy={!trace && "There is no run yet."}
    >
      {options}
    </Transport>
  );
}

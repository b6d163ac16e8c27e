import { useSignal } from "@preact/signals";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

/** What could become of the user's work: edits that a refit would discard, and a session that fell short. */
export function Kept({ explorer: { bridge } }: PanelProps) {
  const dismissed = useSignal("");
  const [edits, unsaved] = [bridge.watch("_edits").value, bridge.watch("_unsaved").value];
  const remarks = edits?.remarks.join(" ") ?? "";
  const dismiss = () => {
    dismissed.value = remarks;
  };
  if (bridge.watch("_embedded").value) return null; // A saved page can neither refit nor save.
  return (
    <>
      {unsaved && (
        <p class="cl-alert cl-error" role="alert">
          {unsaved}
        </p>
      )}
      {remarks && remarks !== dismissed.value && (
        <p class="cl-alert">
          <span>{remarks}</span>
          <Button label="Dismiss" icon="close" class="cl-quiet" onClick={dismiss} />
        </p>
      )}
      {edits?.line && (
        <p class={edits.count ? "cl-alert cl-edited" : "cl-alert"} aria-live="polite">
          <span>{edits.line}</span>
          {edits.isCarried && (
            <Button label="Cluster afresh" onClick={() => bridge.request("cluster_afresh", {})} />
          )}
        </p>
      )}
    </>
  );
}

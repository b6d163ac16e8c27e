import { useSignal } from "@preact/signals";
import type { Advice } from "../../bridge/contract";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

export function Finding({ explorer: { bridge }, advice: { text, remedy } }: PanelProps & { advice: Advice }) {
  return (
    <span>
      {text}{" "}
      {remedy && (
        <Button
          label={remedy}
          actsOnce
          blockedBy={bridge.obstacleTo("remedy", { text })}
          onClick={() => bridge.request("remedy", { text })}
        />
      )}
    </span>
  );
}

/** The gravest warning that the user has not waved away. The data sheet lists them all. */
export function Gravest({ explorer, showAll }: PanelProps & { showAll: () => void }) {
  const dismissed = useSignal<string[]>([]);
  const findings = explorer.bridge.watch("_findings").value ?? [];
  const [first, ...others] = findings.filter(
    ({ isWarning, text }) => isWarning && !dismissed.value.includes(text),
  );
  if (!first) return null;
  const dismiss = () => {
    dismissed.value = [...dismissed.peek(), first.text];
  };
  return (
    <p class="cl-alert" aria-live="polite">
      <Finding explorer={explorer} advice={first} />
      <span class="cl-toolbar-end">
        {others.length > 0 && <Button label={`${others.length} more`} class="cl-quiet" onClick={showAll} />}
        <Button label="Leave it as it is" icon="close" actsOnce class="cl-quiet" onClick={dismiss} />
      </span>
    </p>
  );
}

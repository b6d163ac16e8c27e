import { Button } from "../../controls/Button";
import { Described } from "../../controls/Described";
import { Problems, StatusLine } from "../../controls/StatusLine";
import type { LabProps } from "../../state/lab";

export function LabToolbar({ lab }: LabProps) {
  const { settings, bridge } = lab;
  const [{ controls, breaks, notes }, paths] = [lab.options.value, lab.paths.value];
  return (
    <>
      <div class="cl-toolbar cl-roomy">
        <Described controls={controls} settings={settings} />
        <span class="cl-toolbar-end">
          Break
          {Object.entries(breaks).map(([label, changes]) => (
            <Button
              key={label}
              label={label}
              hint="See a case in which this assumption of the theorem fails"
              blockedBy={settings.obstacleTo(changes)}
              onClick={() => settings.set(changes)}
            />
          ))}
        </span>
      </div>
      <div class="cl-summary cl-method">
        <span>{[paths?.method, ...notes].join(" ")}</span>
        <StatusLine bridge={bridge} />
      </div>
      <Problems bridge={bridge} />
      <p class={paths && paths.measure !== "optimum" ? "cl-finding cl-alert" : "cl-finding"}>
        {paths?.verdict}
      </p>
    </>
  );
}

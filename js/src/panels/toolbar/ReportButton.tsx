import { useSignal, useSignalEffect } from "@preact/signals";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

/** Python writes the report, and the view that ordered it downloads it. */
export function ReportButton({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const ticket = useSignal<string | null>(null);
  useSignalEffect(() => {
    const report = bridge.watch("_report").value;
    if (!report || report.ticket !== ticket.value) return;
    ticket.value = null;
    const href = URL.createObjectURL(new Blob([report.html], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: "report.html" }).click();
    URL.revokeObjectURL(href);
    void bridge.request("order_report", { ticket: null });
  });
  const order = async () => {
    ticket.value = String(Math.random());
    if (await bridge.request("order_report", { ticket: ticket.value })) ticket.value = null;
  };
  const isWaiting = ticket.value !== null && !explorer.isHalted.value;
  return (
    <Button
      label={isWaiting ? "Writing the report…" : "Report"}
      hint="One page with the segments, the map and the method, for people who have not seen this"
      blockedBy={bridge.offlineReason.value || (isWaiting && "It is on its way.")}
      onClick={order}
    />
  );
}

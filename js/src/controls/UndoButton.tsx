import type { Bridge } from "../bridge/bridge";
import type { ClusterExplorerContract } from "../bridge/contract";
import { Button } from "./Button";

export function obstacleToUndo(bridge: Bridge<ClusterExplorerContract>): string | null {
  const nothing = "There is nothing to undo.";
  if (bridge.model.recorded) return bridge.obstacleTo("undo", {}) && nothing;
  return bridge.offlineReason.value ?? (bridge.watch("_settings").value?.canUndo ? null : nothing);
}

export function UndoButton({ bridge }: { bridge: Bridge<ClusterExplorerContract> }) {
  return (
    <Button
      label="Undo"
      class="cl-quiet"
      hint="Undo (Ctrl+Z)"
      blockedBy={obstacleToUndo(bridge)}
      onClick={() => bridge.request("undo", {})}
    />
  );
}

import type { Bridge } from "../bridge/bridge";
import type { ClusterExplorerContract } from "../bridge/contract";
import { Button } from "./Button";

export function UndoButton({ bridge }: { bridge: Bridge<ClusterExplorerContract> }) {
  const { recorded } = bridge.model;
  const canUndo = recorded ? !bridge.obstacleTo("undo", {}) : bridge.watch("_settings").value?.canUndo;
  const blockedBy = (!recorded && bridge.offlineReason.value) || (!canUndo && "There is nothing to undo.");
  return (
    <Button label="Undo" class="cl-quiet" blockedBy={blockedBy} onClick={() => bridge.request("undo", {})} />
  );
}

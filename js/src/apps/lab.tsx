import type { Bridge } from "../bridge/bridge";
import type { ConsistencyLabContract } from "../bridge/contract";
import type { Page } from "../draw/page";
import { GrowingSample } from "../panels/lab/GrowingSample";
import { LabToolbar } from "../panels/lab/LabToolbar";
import { CostPaths, DistancePaths, GapPaths, Sizes } from "../panels/lab/measures";
import { Lab } from "../state/lab";

export function labApp(bridge: Bridge<ConsistencyLabContract>, page: Page) {
  const lab = new Lab(bridge, page);
  return (
    <>
      <LabToolbar lab={lab} />
      <div class="cl-grid cl-lab">
        <GrowingSample lab={lab} />
        <DistancePaths lab={lab} />
        <Sizes lab={lab} />
        <CostPaths lab={lab} />
        <GapPaths lab={lab} />
      </div>
    </>
  );
}

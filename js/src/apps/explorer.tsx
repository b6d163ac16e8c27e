import type { Bridge } from "../bridge/bridge";
import type { ExplorerSnapshots } from "../bridge/snapshots";
import { Dendrogram } from "../panels/dendrogram/Dendrogram";
import { Drawer } from "../panels/drawer/Drawer";
import { Silhouettes } from "../panels/Silhouettes";
import { Steps } from "../panels/Steps";
import { Sweep } from "../panels/Sweep";
import { Scatter } from "../panels/scatter/Scatter";
import { Toolbar } from "../panels/toolbar/Toolbar";
import { Explorer } from "../state/explorer";
import type { Page } from "../state/page";

export function explorerApp(bridge: Bridge<ExplorerSnapshots>, page: Page) {
  const explorer = new Explorer(bridge, page);
  return (
    <>
      <Toolbar explorer={explorer} />
      <div class="cl-grid">
        <Scatter explorer={explorer} />
        <Silhouettes explorer={explorer} />
        <Steps explorer={explorer} />
        <Dendrogram explorer={explorer} />
        <Sweep explorer={explorer} />
      </div>
      <Drawer explorer={explorer} />
    </>
  );
}

import { useMemo } from "preact/hooks";
import type { Bridge } from "../bridge/bridge";
import type { ExplorerSnapshots, ToolName } from "../bridge/snapshots";
import { Button } from "../controls/Button";
import { Problems, StatusLine } from "../controls/StatusLine";
import { Dendrogram } from "../panels/dendrogram/Dendrogram";
import { Drawer } from "../panels/drawer/Drawer";
import { Silhouettes } from "../panels/Silhouettes";
import { Steps } from "../panels/Steps";
import { Sweep } from "../panels/Sweep";
import { Scatter } from "../panels/scatter/Scatter";
import { Toolbar } from "../panels/toolbar/Toolbar";
import { Explorer, type PanelProps } from "../state/explorer";
import type { Page } from "../state/page";
import type { Tool } from "../state/tool";
import { centersTool } from "../tools/centers";
import { mergesTool } from "../tools/merges";
import { paintTool } from "../tools/paint";
import { pcaTool } from "../tools/pca";
import { seedingTool } from "../tools/seeding";
import { silhouetteTool } from "../tools/silhouette";

const TOOLS: Record<ToolName, (explorer: Explorer) => Tool> = {
  centers: centersTool,
  paint: paintTool,
  seeding: seedingTool,
  silhouette: silhouetteTool,
  merges: mergesTool,
  pca: pcaTool,
};

export function explorerApp(bridge: Bridge<ExplorerSnapshots>, page: Page) {
  return <Layout explorer={new Explorer(bridge, page)} />;
}

function Layout({ explorer }: PanelProps) {
  const { bridge, settings } = explorer;
  const [chosen, workings] = [settings.values.value.tool, bridge.watch("_tool").value];
  const name = workings?.name === chosen && !workings.obstacle ? chosen : null;
  const tool = useMemo(() => name && TOOLS[name](explorer), [explorer, name]);
  const shows = (panel: string) => explorer.shows(panel) && !tool?.hides?.includes(panel);
  const hasToolbar = explorer.shows("toolbar");

  const plots = [
    tool?.Main ? <tool.Main /> : shows("scatter") && <Scatter explorer={explorer} tool={tool} />,
    tool?.Side ? <tool.Side /> : shows("silhouette") && <Silhouettes explorer={explorer} />,
    shows("dendrogram") && <Dendrogram explorer={explorer} />,
    shows("sweep") && <Sweep explorer={explorer} />,
  ];
  // The playback controls go under the first row of plots.
  const split = plots.findLastIndex((plot, at) => plot && plots.slice(0, at).filter(Boolean).length < 2) + 1;
  return (
    <>
      {hasToolbar ? (
        <Toolbar explorer={explorer} />
      ) : (
        <>
          <div class="cl-floating">
            <StatusLine bridge={bridge} />
          </div>
          <Problems bridge={bridge} />
        </>
      )}
      {chosen && (
        <div class="cl-row cl-tool" data-tool={name}>
          {tool ? (
            <tool.Controls />
          ) : (
            <p>{workings?.name === chosen ? workings.obstacle : "Preparing the tool…"}</p>
          )}
          {hasToolbar && (
            <Button
              label="Put the tool away"
              icon="close"
              class="cl-quiet"
              blockedBy={bridge.offlineReason.value}
              onClick={() => settings.set({ tool: null })}
            />
          )}
        </div>
      )}
      <div class="cl-grid">
        {plots.slice(0, split)}
        {tool?.Transport ? <tool.Transport /> : shows("steps") && <Steps explorer={explorer} />}
        {plots.slice(split)}
      </div>
      <Drawer explorer={explorer} />
    </>
  );
}

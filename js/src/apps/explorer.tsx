import type { FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";
import type { Bridge } from "../bridge/bridge";
import type { ClusterExplorerContract } from "../bridge/contract";
import { Button } from "../controls/Button";
import { Problems, StatusLine } from "../controls/StatusLine";
import { obstacleToUndo } from "../controls/UndoButton";
import type { Page } from "../draw/page";
import { Drawer } from "../panels/drawer/Drawer";
import { Steps } from "../panels/Steps";
import { Toolbar } from "../panels/toolbar/Toolbar";
import { Explorer, type PanelProps } from "../state/explorer";
import type { Tool, ToolProps } from "../state/tool";
import { centersTool } from "../tools/centers";
import { graphTool } from "../tools/graph";
import { mergesTool } from "../tools/merges";
import { paintTool } from "../tools/paint";
import { pcaTool } from "../tools/pca";
import { seedingTool } from "../tools/seeding";
import { silhouetteTool } from "../tools/silhouette";
import { PLOTS, TABS } from "./panels";

const TOOLS: Record<string, (explorer: Explorer) => Tool> = {
  centers: centersTool,
  paint: paintTool,
  seeding: seedingTool,
  silhouette: silhouetteTool,
  merges: mergesTool,
  pca: pcaTool,
  graph: graphTool,
};

export function explorerApp(bridge: Bridge<ClusterExplorerContract>, page: Page) {
  const explorer = new Explorer(bridge, page);
  // In a field, Escape and Ctrl+Z take back the typing instead.
  page.root.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, shiftKey } = event;
    if ((target as Element).matches("input[type=text], input[type=search], textarea")) return;
    if (key === "Escape" && !(target as Element).matches("select")) explorer.selection.clear();
    if (key.toLowerCase() === "z" && (ctrlKey || metaKey) && !shiftKey) {
      event.preventDefault();
      if (!obstacleToUndo(bridge)) void bridge.request("undo", {});
    }
  });
  return <Layout explorer={explorer} />;
}

function Layout({ explorer }: PanelProps) {
  const { bridge, settings } = explorer;
  const [chosen, inUse] = [settings.values.value.tool, bridge.watch("_tool").value];
  const name = inUse?.name === chosen && !inUse.obstacle ? chosen : null;
  const tool = useMemo(() => (name ? TOOLS[name](explorer) : null), [explorer, name]);
  const hasToolbar = explorer.shows("toolbar");
  const place = (panel: string, Own: FunctionComponent<ToolProps>) => {
    const { [panel]: Panel = explorer.shows(panel) && Own } = tool?.replaces ?? {};
    return Panel && <Panel key={panel} explorer={explorer} tool={tool} />;
  };

  const plots = Object.entries(PLOTS).map(([panel, Plot]) => place(panel, Plot));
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
            <p>{inUse?.name === chosen ? inUse.obstacle : "Preparing the tool…"}</p>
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
      <div class="cl-panels">
        <div class="cl-grid" style={{ "--cl-plots": plots.filter(Boolean).length || 1 }}>
          {plots.slice(0, split)}
          {place("steps", Steps)}
          {plots.slice(split)}
        </div>
        <div class="cl-aside">
          <Drawer explorer={explorer} tabs={TABS} />
        </div>
      </div>
    </>
  );
}

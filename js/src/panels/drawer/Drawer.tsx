import { useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";
import { Clusters } from "./Clusters";
import { Compare } from "./Compare";
import { Components } from "./Components";
import { Rows } from "./Rows";

const TABS = { Clusters, Rows, Compare, Components };
type Tab = keyof typeof TABS;

/** The drawer, or for a lesson the contents of just the tabs that it names. */
export function Drawer({ explorer }: PanelProps) {
  if (explorer.shows("drawer")) return <Tabs explorer={explorer} />;
  return Object.entries(TABS).map(
    ([tab, Content]) =>
      explorer.shows(tab.toLowerCase()) && (
        <div key={tab} class="cl-drawer">
          <Content explorer={explorer} />
        </div>
      ),
  );
}

function Tabs({ explorer }: PanelProps) {
  const open = useSignal<Tab | null>(null);
  const hasBeenUsed = useRef(false);
  const nSelected = explorer.selection.count.value;

  // The first selection opens the rows. Once the user has worked the tabs, they stay as left.
  useSignalEffect(() => {
    if (explorer.bridge.watch("_rows").value?.isSelection && !hasBeenUsed.current) open.value = "Rows";
  });

  const Content = open.value && TABS[open.value];
  return (
    <>
      <div class="cl-tabs">
        {(Object.keys(TABS) as Tab[]).map((tab) => (
          <Button
            key={tab}
            label={tab}
            class="cl-tab"
            expanded={open.value === tab}
            onClick={() => {
              hasBeenUsed.current = true;
              open.value = open.value === tab ? null : tab;
            }}
          />
        ))}
        {nSelected > 0 && (
          <span class="cl-selected">
            {plural(nSelected, "row")} selected
            <Button label="Clear" class="cl-quiet" onClick={() => explorer.selection.clear()} />
          </span>
        )}
      </div>
      {Content && (
        <div class="cl-drawer" data-tab={open.value}>
          <Content explorer={explorer} />
        </div>
      )}
    </>
  );
}

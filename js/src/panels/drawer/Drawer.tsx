import { useSignal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { capitalise, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import type { PanelProps } from "../../state/explorer";

const LEAST_SEEN = 100;

interface DrawerProps extends PanelProps {
  tabs: Record<string, FunctionComponent<PanelProps>>;
}

/** The drawer, or for a lesson the contents of just the tabs that it names. */
export function Drawer({ explorer, tabs }: DrawerProps) {
  if (explorer.shows("drawer")) return <Tabs explorer={explorer} tabs={tabs} />;
  return Object.entries(tabs).map(
    ([tab, Content]) =>
      explorer.shows(tab) && (
        <div key={tab} class="cl-drawer">
          <Content explorer={explorer} />
        </div>
      ),
  );
}

function Tabs({ explorer, tabs }: DrawerProps) {
  const open = useSignal<string | null>("clusters");
  useEffect(() => (open.value ? explorer.open(open.value) : undefined), [explorer, open.value]);
  const nSelected = explorer.selection.count.value;
  const drawer = useRef<HTMLDivElement>(null);
  // On the full screen the plots push the drawer below the fold. A tab then shows it, and does not close it unseen.
  const choose = (tab: string) => {
    const isFullScreen = explorer.page.fullScreen.isFilledBy(explorer.page.root);
    const top = drawer.current?.getBoundingClientRect().top ?? 0;
    const isUnseen = isFullScreen && top > window.innerHeight - LEAST_SEEN;
    open.value = open.value === tab && !isUnseen ? null : tab;
    if (isFullScreen) requestAnimationFrame(() => drawer.current?.scrollIntoView({ block: "nearest" }));
  };

  const Content = open.value && tabs[open.value];
  return (
    <>
      <div class="cl-tabs">
        {Object.keys(tabs).map((tab) => (
          <Button
            key={tab}
            label={capitalise(tab)}
            class="cl-tab"
            expanded={open.value === tab}
            onClick={() => choose(tab)}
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
        <div class="cl-drawer" data-tab={open.value} ref={drawer}>
          <Content explorer={explorer} />
        </div>
      )}
    </>
  );
}

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Choice, Select } from "../../controls/fields";
import { Portrait } from "../../draw/portraits/Portrait";
import type { PanelProps } from "../../state/explorer";
import { ProfileView } from "./ProfileView";

/** What tells one cluster from another, where a card tells it from all the rest. */
export function Contrast({ explorer, run, count }: PanelProps & { run: string; count: number }) {
  const { bridge } = explorer;
  const pair = useSignal([0, 1]);
  const [cluster, against] = pair.value;
  useEffect(() => {
    void bridge.request("contrast_clusters", { run, cluster, against }, { series: "contrast" });
  }, [bridge, run, cluster, against]);
  const found = bridge.watch("_contrast").value;
  const isCurrent = found?.run === run && found.cluster === cluster && found.against === against;
  const choices = Array.from({ length: count }, (_, at): Choice => [String(at), explorer.nameOf(at)]);
  // Choosing the other's cluster swaps the two.
  const choose = (side: number) => (value: string) => {
    pair.value = pair.value.map((each, at) =>
      at === side ? Number(value) : each === Number(value) ? pair.value[side] : each,
    );
  };
  return (
    <div class="cl-card cl-contrast" style={{ borderTopColor: explorer.colorOf(cluster) }}>
      <div class="cl-row">
        <Select
          label="Cluster to describe"
          hidesLabel
          choices={choices}
          value={String(cluster)}
          onChange={choose(0)}
        />
        <Select label="against" choices={choices} value={String(against)} onChange={choose(1)} />
      </div>
      {isCurrent ? (
        <>
          <ProfileView profile={found.profile} color={explorer.colorOf(cluster)} rest="Other" />
          {found.other && (
            <>
              <p class="cl-note">Against {explorer.nameOf(against)}:</p>
              <Portrait portrait={found.other} color={explorer.colorOf(against)} />
            </>
          )}
        </>
      ) : (
        <p class="cl-note">{explorer.awaiting("Comparing…")}</p>
      )}
    </div>
  );
}

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Groups, Profiles } from "../../bridge/contract";
import { plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { type Choice, Select, TextField } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import { clusterColor } from "../../draw/palette";
import type { PanelProps } from "../../state/explorer";

/** With fewer clusters, a second level would say nothing. */
const FEWEST_TO_GROUP = 4;
const MOST_GROUPS = 30;

const groupName = ({ names }: Groups, group: number) => names[group] ?? `Group ${group}`;

export function GroupCount({ explorer, nClusters }: PanelProps & { nClusters: number }) {
  const count = explorer.settings.values.value.n_groups;
  if (explorer.bridge.offlineReason.value || (count === null && nClusters < FEWEST_TO_GROUP)) return null;
  const counts = Array.from({ length: Math.min(MOST_GROUPS, nClusters - 1) - 1 }, (_, at) => at + 2);
  const choices = [...new Set([...counts, count ?? 2])].map((each): Choice => [String(each), String(each)]);
  return (
    <Select
      label="Groups"
      hint="Gather the clusters into a coarser level"
      choices={[["", "None"], ...choices]}
      value={String(count ?? "")}
      onChange={(value) => explorer.settings.set({ n_groups: value ? Number(value) : null })}
    />
  );
}

export function AcceptNames({ explorer, profiles }: PanelProps & { profiles: Profiles }) {
  const [names, offers] = [explorer.names.value, groupOffers({ explorer })];
  const isNew = (offer: string | null, at: number) =>
    offer && !names?.names[at] && !names?.names.includes(offer);
  const nOffered =
    profiles.clusters.filter(({ offer }, at) => isNew(offer, at)).length + offers.filter(Boolean).length;
  if (nOffered < 2 || explorer.bridge.offlineReason.value || profiles.run !== names?.run) return null;
  return (
    <Button
      label="Accept all names"
      actsOnce
      hint={`Take the ${nOffered} names that are offered`}
      class="cl-quiet"
      blockedBy={explorer.groups.value && !offers.length && "The groups' names are on their way."}
      onClick={() => explorer.bridge.request("accept_names", { run: profiles.run })}
    />
  );
}

/** For each group, the name that it could take. */
function groupOffers({ explorer }: PanelProps): (string | null)[] {
  const [groups, offers] = [explorer.groups.value, explorer.bridge.watch("_group_offers").value];
  if (!groups || offers?.run !== groups.run || `${offers.ofClusters}` !== `${groups.ofClusters}`) return [];
  return offers.names.map((offer, group) =>
    groups.names[group] || groups.names.includes(offer) ? null : offer,
  );
}

interface FoldProps extends PanelProps {
  groups: Groups;
  group: number;
  profiles: Profiles;
  opensAtFirst: boolean;
  children: ComponentChildren;
}

/** A group's heading, under which its clusters' cards fold away. */
export function Fold({ explorer, groups, group, profiles, opensAtFirst, children }: FoldProps) {
  const { bridge, page } = explorer;
  const chosen = useSignal<boolean | null>(null);
  const isOpen = chosen.value ?? opensAtFirst;
  const own = [...groups.ofClusters.keys()].filter((cluster) => groups.ofClusters[cluster] === group);
  const size = own.reduce((sum, cluster) => sum + profiles.clusters[cluster].size, 0);
  const offer = groupOffers({ explorer })[group];
  const rename = (name: string) => bridge.request("rename_group", { run: groups.run, group, name });
  return (
    <section class="cl-fold">
      <div class="cl-fold-head">
        <Swatch color={clusterColor(group, page.isDark.value)} />
        <TextField
          label={`Name of group ${group}`}
          hidesLabel
          placeholder={`Name group ${group}`}
          value={groups.names[group] ?? ""}
          blockedBy={bridge.offlineReason.value}
          onChange={rename}
        />
        <Button
          label={`${plural(own.length, "cluster")}, ${plural(size, "row")}`}
          hint={own.map((cluster) => explorer.nameOf(cluster)).join("\n")}
          class="cl-quiet cl-opens"
          expanded={isOpen}
          onClick={() => {
            chosen.value = !isOpen;
          }}
        />
        {offer && <Button label={`Call it “${offer}”`} class="cl-offer" onClick={() => rename(offer)} />}
      </div>
      {isOpen && <div class="cl-cards">{children}</div>}
    </section>
  );
}

export function GroupChoice({ explorer, cluster }: PanelProps & { cluster: number }) {
  const [groups, { bridge }] = [explorer.groups.value, explorer];
  if (!groups || bridge.offlineReason.value) return null;
  return (
    <Select
      label="Group"
      hint="Move this cluster to another group"
      choices={groups.names.map((_, group): Choice => [String(group), groupName(groups, group)])}
      value={String(groups.ofClusters[cluster])}
      onChange={(group) => bridge.request("move_cluster", { run: groups.run, cluster, group: Number(group) })}
    />
  );
}

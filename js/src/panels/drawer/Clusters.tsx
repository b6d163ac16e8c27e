import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { ClusterNames, Profile, Profiles } from "../../bridge/contract";
import { plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { TextField } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";
import { Contrast } from "./Contrast";
import { Editing } from "./Editing";
import { AcceptNames, Fold, GroupChoice, GroupCount } from "./Groups";
import { Pins } from "./Pins";
import { ProfileView, summarise } from "./ProfileView";
import { Verdict } from "./Verdict";

/** Past this many cards, they scroll and can be searched. */
const FEW_CARDS = 9;

interface Deck {
  profiles: Profiles;
  names: ClusterNames;
  colors: string[];
}

export function Clusters({ explorer }: PanelProps) {
  const { bridge, cut } = explorer;
  const [search, isContrasting] = [useSignal(""), useSignal(false)];
  // The cards come after the plots. Until then the earlier ones stay, so that the page does not jump.
  const latest = useRef<Deck | null>(null);
  const [profiles, names] = [bridge.watch("_profiles").value, explorer.names.value];
  const isCurrent = profiles && names && profiles.run === names.run;
  if (isCurrent)
    latest.current = { profiles, names, colors: profiles.clusters.map((_, at) => explorer.colorOf(at)) };
  const [deck, offline] = [latest.current, bridge.offlineReason.value];
  const waiting = explorer.awaiting("Describing the clusters…");
  if (!deck) return <p class="cl-note">{waiting}</p>;
  if (isCurrent && !profiles.clusters.length)
    return <p class="cl-note">There are no clusters to describe.</p>;

  const { clusters, nNoise, isSampled } = deck.profiles;
  const isRecut = cut.pending.value !== null && !cut.isMatched.value;
  const isStale = !isCurrent || isRecut;
  const wanted = clusters.length > FEW_CARDS ? search.value.trim().toLowerCase() : "";
  const found = [...clusters.keys()].filter((at) =>
    wordsOn(clusters[at], deck.names.names[at]).includes(wanted),
  );
  const groups = explorer.groups.value?.run === deck.profiles.run ? explorer.groups.value : null;
  const canChange = explorer.shows("drawer") && !offline;
  const card = (cluster: number) => (
    <Card key={cluster} explorer={explorer} deck={deck} cluster={cluster} isStale={isStale} />
  );
  const fold = (group: number) => {
    const own = found.filter((cluster) => groups?.ofClusters[cluster] === group);
    const props = {
      explorer,
      group,
      profiles: deck.profiles,
      opensAtFirst: clusters.length <= FEW_CARDS || Boolean(wanted),
    };
    return (
      groups &&
      own.length > 0 && (
        <Fold key={group} groups={groups} {...props}>
          {own.map(card)}
        </Fold>
      )
    );
  };
  return (
    <>
      <div class="cl-cards-head">
        {clusters.length > FEW_CARDS && (
          <label class="cl-field">
            <input
              type="text"
              aria-label="Find a card"
              placeholder={`Find among ${clusters.length} cards`}
              value={search.value}
              onInput={(event) => {
                search.value = event.currentTarget.value;
              }}
            />
          </label>
        )}
        {explorer.shows("drawer") && <Pins explorer={explorer} profiles={deck.profiles} />}
        {canChange && <GroupCount explorer={explorer} nClusters={clusters.length} />}
        <Editing explorer={explorer} />
        {canChange && clusters.length > 2 && (
          <Button
            label="Contrast"
            hint="See what tells one cluster from another"
            class="cl-quiet cl-opens"
            expanded={isContrasting.value}
            onClick={() => {
              isContrasting.value = !isContrasting.value;
            }}
          />
        )}
        {canChange && <AcceptNames explorer={explorer} profiles={deck.profiles} />}
        {isStale && (
          <span class={offline ? "cl-alert" : "cl-note"}>
            {isRecut
              ? `These cards describe the ${plural(clusters.length, "cluster")} from before the cut was moved.`
              : waiting}
          </span>
        )}
        {!isStale && nNoise > 0 && (
          <span class="cl-note">The rest includes {plural(nNoise, "row")} of noise.</span>
        )}
        {!isStale && isSampled && <span class="cl-note">Ranked on a sample. Figures count every row.</span>}
      </div>
      {!found.length && <p class="cl-note">No card mentions that.</p>}
      {isContrasting.value && canChange && !isStale && clusters.length > 2 && (
        <Contrast
          key={deck.profiles.run}
          explorer={explorer}
          run={deck.profiles.run}
          count={clusters.length}
        />
      )}
      <div
        class={groups ? "cl-folds" : "cl-cards"}
        data-many={clusters.length > FEW_CARDS || undefined}
        data-outdated={isStale || undefined}
      >
        {groups ? [...groups.names.keys()].map(fold) : found.map(card)}
      </div>
    </>
  );
}

function offerOf({ profiles, names: { names } }: Deck, cluster: number): string | null {
  const { offer } = profiles.clusters[cluster];
  return names[cluster] || names.includes(offer) ? null : offer;
}

function wordsOn({ keywords, typical, distinctions, rule }: Profile, name: string | null): string {
  return [
    name,
    rule?.text,
    ...keywords.flatMap(({ words }) => words),
    ...typical.map((row) => row.text ?? row.name),
    ...distinctions.flatMap(({ column, level }) => [column, level]),
  ]
    .join("\n")
    .toLowerCase();
}

function Card({
  explorer,
  deck,
  cluster,
  isStale,
}: PanelProps & { deck: Deck; cluster: number; isStale: boolean }) {
  const { bridge } = explorer;
  const { profiles, names } = deck;
  const [profile, color, name] = [profiles.clusters[cluster], deck.colors[cluster], names.names[cluster]];
  const flag = names.flags[cluster];
  const outdated = isStale && "This card describes earlier clusters.";
  const rename = (text: string) => explorer.rename(names.run, cluster, text);
  const obstacle = bridge.obstacleTo("rename", { run: names.run, cluster, name: "" });
  const offer = !obstacle && offerOf(deck, cluster);
  return (
    <div class="cl-card" style={{ borderTopColor: color }}>
      <div class="cl-card-head">
        <Swatch color={color} />
        <strong>{cluster}</strong>
        <TextField
          label={`Name of cluster ${cluster}`}
          hidesLabel
          placeholder="Name this cluster"
          value={name ?? ""}
          blockedBy={obstacle || outdated}
          takesSame={Boolean(name && flag)}
          onChange={rename}
        />
        <Button
          label="Select"
          class="cl-quiet"
          blockedBy={outdated}
          onClick={(event) => explorer.selectCluster(cluster, event.shiftKey)}
        />
      </div>
      {offer && (
        <Button
          label={`Call it “${offer}”`}
          class="cl-offer"
          blockedBy={outdated}
          onClick={() => rename(offer)}
        />
      )}
      <p>{summarise(profile)}</p>
      {!isStale && <GroupChoice explorer={explorer} cluster={cluster} />}
      <Verdict explorer={explorer} run={profiles.run} cluster={cluster} />
      {flag && (
        <p class="cl-alert">
          {flag}
          {name && !bridge.offlineReason.value && (
            <Button
              label="Keep the name for these rows"
              icon="close"
              class="cl-quiet"
              blockedBy={outdated}
              onClick={() => rename(name)}
            />
          )}
        </p>
      )}
      <ProfileView profile={profile} color={color} pinned={profiles.pinned[cluster]} />
    </div>
  );
}

import { Button } from "../../controls/Button";
import { TextField } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";
import { ProfileView, summarise } from "./ProfileView";

export function Clusters({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const [profiles, names] = [bridge.watch("_profiles").value, explorer.names.value];
  if (!profiles || !names || profiles.run !== names.run)
    return <p class="cl-note">{bridge.offlineReason.value ?? "Describing the clusters…"}</p>;
  if (!profiles.clusters.length) return <p class="cl-note">There are no clusters to describe.</p>;
  const rename = (cluster: number, name: string) =>
    bridge.request("rename", { run: names.run, cluster, name });
  return (
    <div class="cl-cards">
      {profiles.clusters.map((profile, cluster) => (
        <div key={cluster} class="cl-card" style={{ borderTopColor: explorer.colorOf(cluster) }}>
          <div class="cl-card-head">
            <Swatch color={explorer.colorOf(cluster)} />
            <strong>{cluster}</strong>
            <TextField
              label={`Name of cluster ${cluster}`}
              hidesLabel
              placeholder="Name this cluster"
              value={names.names[cluster] ?? ""}
              blockedBy={bridge.offlineReason.value}
              onChange={(name) => rename(cluster, name)}
            />
            <Button
              label="Select"
              class="cl-quiet"
              onClick={(event) => explorer.selectCluster(cluster, event.shiftKey)}
            />
          </div>
          <p>{summarise(profile)}</p>
          {names.flags[cluster] && <p class="cl-alert">{names.flags[cluster]}</p>}
          <ProfileView profile={profile} color={explorer.colorOf(cluster)} />
        </div>
      ))}
    </div>
  );
}

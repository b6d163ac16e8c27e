import type { Profiles } from "../../bridge/contract";
import { Button } from "../../controls/Button";
import { type Choice, Select, TextField } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

const LABEL = "Show on every card";

/** Picks the columns, such as an outcome, that every card shows. */
export function Pins({ explorer: { bridge }, profiles }: PanelProps & { profiles: Profiles }) {
  const { pins, pinChoices } = profiles;
  if (bridge.offlineReason.value || pinChoices?.length === 0) return null;
  const pin = (label: string, shown = true) => label && bridge.request("show_on_cards", { label, shown });
  const free = pinChoices?.filter((label) => !pins.includes(label));
  return (
    <>
      {free ? (
        <Select
          key={pins.join()}
          label={LABEL}
          choices={[["", "Add a column…"], ...free.map((label): Choice => [label, label])]}
          value=""
          onChange={pin}
        />
      ) : (
        <TextField
          label={LABEL}
          placeholder="Type a column"
          value=""
          suggestions={bridge.watch("_color_choices").value ?? []}
          onType={(search) => bridge.request("find_colors", { search }, { series: "colors", isQuiet: true })}
          onChange={pin}
        />
      )}
      {pins.map((label) => (
        <span key={label} class="cl-pin">
          <span class="cl-clip">{label}</span>
          <Button
            label={`Stop showing ${label}`}
            icon="close"
            class="cl-quiet"
            onClick={() => pin(label, false)}
          />
        </span>
      ))}
    </>
  );
}

import type { LossValues } from "../bridge/snapshots";
import { type Choice, NumberField, Select } from "./fields";

const LOSSES: Choice[] = [
  ["squared", "Squared"],
  ["absolute", "Absolute"],
  ["truncated", "Truncated"],
];

interface LossFieldsProps {
  values: LossValues;
  blockedBy: string | null | false;
  onChange: (changes: Partial<LossValues>) => void;
}

export function LossFields({ values: { loss, cap }, blockedBy, onChange }: LossFieldsProps) {
  return (
    <>
      <Select
        label="Loss"
        hint="What a row at distance r from its centre costs: r², r, or r up to a cap"
        choices={loss === "custom" ? [...LOSSES, ["custom", "Your own"]] : LOSSES}
        value={loss}
        blockedBy={blockedBy}
        onChange={(choice) => onChange({ loss: choice })}
      />
      {loss === "truncated" && (
        <NumberField
          label="Cap"
          hint="Rows farther than this from every centre cost no more"
          value={cap}
          blockedBy={blockedBy}
          onChange={(value) => onChange({ cap: value as number })}
        />
      )}
    </>
  );
}

import type { Control } from "../bridge/contract";
import { Button } from "./Button";
import { Checkbox, Select, TextField } from "./fields";

interface DescribedProps {
  controls: Control[];
  settings: {
    values: { value: Record<string, unknown> };
    bridge: { offlineReason: { value: string | null } };
    set(changes: Record<string, Control["value"]>): unknown;
  };
}

/** Text that is not a number goes to Python as typed, which answers with the reason for refusing it. */
const parse = (text: string) => (text === "" ? null : Number.isFinite(Number(text)) ? Number(text) : text);

/** Controls as Python describes them. */
export function Described({ controls, settings }: DescribedProps) {
  return controls.map(({ name, label, hint, choices, blocked, shuffles, value: confirmed }) => {
    const { [name]: value = confirmed } = settings.values.value;
    const onChange = (changed: Control["value"]) => settings.set({ [name]: changed });
    const field = { label, hint, blockedBy: settings.bridge.offlineReason.value || blocked };
    if (shuffles)
      return <Button key={name} {...field} icon="shuffle" onClick={() => onChange(Number(value) + 1)} />;
    if (choices.length)
      return <Select key={name} {...field} {...{ choices, onChange }} value={String(value)} />;
    if (typeof value === "boolean") return <Checkbox key={name} {...field} {...{ value, onChange }} />;
    return (
      <TextField
        key={name}
        {...field}
        placeholder={confirmed === null ? "auto" : undefined}
        value={String(value ?? "")}
        onChange={(text) => onChange(parse(text.trim()))}
      />
    );
  });
}

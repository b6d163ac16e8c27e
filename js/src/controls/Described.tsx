import type { Control } from "../bridge/contract";
import { Button } from "./Button";
import { Checkbox, Select, TextField } from "./fields";
import { SteppedSlider } from "./SteppedSlider";

interface DescribedProps {
  controls: Control[];
  settings: {
    values: { value: Record<string, unknown> };
    bridge: { offlineReason: { value: string | null } };
    set(changes: Record<string, Control["value"]>, gesture?: string): unknown;
  };
}

/** Text that is not a number goes to Python as typed, which answers with the reason for refusing it. */
const parse = (text: string) => (text === "" ? null : Number.isFinite(Number(text)) ? Number(text) : text);

/** Controls as Python describes them. */
export function Described({ controls, settings }: DescribedProps) {
  return controls.map(
    ({ name, label, hint, choices, blocked, shuffles, stops, automatic, value: confirmed }) => {
      const { [name]: value = confirmed } = settings.values.value;
      const onChange = (changed: Control["value"], gesture?: string) =>
        settings.set({ [name]: changed }, gesture);
      const field = { label, hint, blockedBy: settings.bridge.offlineReason.value || blocked };
      if (shuffles)
        return <Button key={name} {...field} icon="shuffle" onClick={() => onChange(Number(value) + 1)} />;
      if (stops.length)
        return (
          <SteppedSlider
            key={name}
            {...field}
            {...{ stops, automatic, onChange }}
            value={value as number | "auto"}
          />
        );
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
    },
  );
}

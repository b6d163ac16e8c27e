import type { Control } from "../bridge/contract";
import { Button } from "./Button";
import { Checkbox, Select, TextField } from "./fields";
import { SteppedSlider } from "./SteppedSlider";

interface DescribedProps {
  controls: Control[];
  settings: {
    values: { value: Record<string, unknown> };
    bridge: { refusal: { value: string | null } };
    obstacleTo(changes: Record<string, Control["value"]>): string | null;
    obstacleToAny(name: string): string | null;
    heldValues(name: string): unknown[] | null;
    nearestHeld(name: string, wanted: number): number;
    nextSeed(name: string, seed: number): number;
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
      const field = { label, hint, blockedBy: settings.obstacleToAny(name) || blocked };
      const obstacleTo = (changed: Control["value"]) => settings.obstacleTo({ [name]: changed });
      if (shuffles)
        return (
          <Button
            key={name}
            {...field}
            icon="shuffle"
            onClick={() => onChange(settings.nextSeed(name, Number(value)))}
          />
        );
      if (stops.length)
        return (
          <SteppedSlider
            key={name}
            {...field}
            {...{ stops, automatic, obstacleTo }}
            onChange={(stop, gesture) =>
              onChange(stop === "auto" ? stop : settings.nearestHeld(name, stop), gesture)
            }
            value={value as number | "auto"}
          />
        );
      if (choices.length)
        return <Select key={name} {...field} {...{ choices, onChange, obstacleTo }} value={String(value)} />;
      if (typeof value === "boolean") return <Checkbox key={name} {...field} {...{ value, onChange }} />;
      const enter = (typed: Control["value"]) => {
        if (!obstacleTo(typed)) return onChange(typed);
        const held = settings.heldValues(name)?.toSorted((a, b) => Number(a) - Number(b));
        settings.bridge.refusal.value = `With no Python, ${label} can be only one of ${held?.join(", ")}.`;
      };
      return (
        <TextField
          key={name}
          {...field}
          placeholder={confirmed === null ? "auto" : undefined}
          value={String(value ?? "")}
          onChange={(text) => enter(parse(text.trim()))}
        />
      );
    },
  );
}

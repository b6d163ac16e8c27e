import { bisectCenter } from "d3-array";
import { formatCount } from "../compute/format";
import { Button } from "./Button";
import { Slider } from "./fields";

interface SteppedSliderProps {
  label: string;
  hint: string;
  blockedBy: string | null;
  stops: number[];
  value: number | "auto";
  /** What "auto" stands for, once that is known. */
  automatic: number | null;
  obstacleTo: (value: "auto") => string | null;
  onChange: (value: number | "auto", gesture?: string) => void;
}

/** A slider over a list of numbers, with a button for the automatic one. */
export function SteppedSlider({
  stops,
  value,
  automatic,
  obstacleTo,
  onChange,
  ...field
}: SteppedSliderProps) {
  const shown = value === "auto" ? automatic : value;
  return (
    <>
      <Slider
        {...field}
        max={stops.length - 1}
        value={bisectCenter(stops, shown ?? 0)}
        text={shown === null ? "…" : formatCount(shown)}
        onChange={(stop, gesture) => onChange(stops[stop], gesture)}
      />
      <Button
        label="Auto"
        hint="Take the number that suits this many rows"
        pressed={value === "auto"}
        blockedBy={field.blockedBy || obstacleTo("auto")}
        onClick={() => onChange(value === "auto" ? (automatic ?? value) : "auto")}
      />
    </>
  );
}

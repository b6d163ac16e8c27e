import { extent } from "d3-array";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Button } from "./Button";
import { Select } from "./fields";
import type { Playback } from "./playback";

const SPEEDS = ["0.25", "0.5", "1", "2", "4"].map((speed) => [speed, `${speed}×`] as const);

interface TransportProps {
  playback: Playback;
  caption: string;
  /** A value for each step, drawn behind the scrubber. */
  curve?: (number | null)[];
  /** Why there is nothing to play. */
  blockedBy?: string | false;
  children?: ComponentChildren;
}

/** Play, pause, step, scrub and speed, for any timeline. */
export function Transport({ playback, caption, curve, blockedBy, children }: TransportProps) {
  const [step, last, isPlaying] = [playback.step.value, playback.last.value, playback.isPlaying.value];
  const atStart = blockedBy || (step === 0 && "This is the first step.");
  const atEnd = blockedBy || (step === last && "This is the last step.");
  return (
    <div class="cl-transport">
      {children}
      <div class="cl-group">
        <Button label="First step" icon="first" blockedBy={atStart} onClick={() => playback.restAt(0)} />
        <Button
          label="Previous step"
          icon="previous"
          blockedBy={atStart}
          onClick={() => playback.stepBy(-1)}
        />
        <Button
          label={isPlaying ? "Pause" : "Play"}
          icon={isPlaying ? "pause" : "play"}
          blockedBy={blockedBy || (!last && !isPlaying && "There is only one step.")}
          onClick={() => (isPlaying ? playback.pause() : playback.play())}
        />
        <Button label="Next step" icon="next" blockedBy={atEnd} onClick={() => playback.stepBy(1)} />
        <Button label="Last step" icon="last" blockedBy={atEnd} onClick={() => playback.restAt(last)} />
      </div>
      <div class="cl-scrubber" title={blockedBy || undefined}>
        {curve && <Curve values={curve} />}
        <input
          type="range"
          aria-label="Step"
          aria-valuetext={caption}
          max={last}
          value={step}
          disabled={Boolean(blockedBy)}
          onInput={(event) => playback.jumpTo(event.currentTarget.valueAsNumber)}
          onChange={(event) => playback.restAt(event.currentTarget.valueAsNumber)}
        />
      </div>
      <Select
        label="Speed"
        hidesLabel
        hint="Speed"
        choices={SPEEDS}
        value={String(playback.speed.value)}
        blockedBy={blockedBy}
        onChange={(speed) => {
          playback.speed.value = Number(speed);
        }}
      />
      <span class="cl-caption" aria-live={isPlaying ? "off" : "polite"}>
        {caption}
      </span>
    </div>
  );
}

function Curve({ values }: { values: (number | null)[] }) {
  const points = useMemo(() => {
    const [low = 0, high = 0] = extent(values, (value) => value);
    // A square root keeps the small late gains visible beside the large early ones.
    const heightOf = (value: number) => 0.15 + 0.8 * Math.sqrt((value - low) / (high - low || 1));
    return values.flatMap((value, step) =>
      value === null ? [] : [[step / (values.length - 1), 1 - heightOf(value)]],
    );
  }, [values]);
  if (points.length < 2) return null;
  return (
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <polygon points={`${points[0][0]},1 ${points.join(" ")} 1,1`} />
      <polyline points={points.join(" ")} />
    </svg>
  );
}

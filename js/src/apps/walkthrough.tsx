import { computed, signal } from "@preact/signals";
import { groups } from "d3-array";
import { useEffect, useRef } from "preact/hooks";
import type { Bridge } from "../bridge/bridge";
import type { Stage as StageSnapshot, WalkthroughContract } from "../bridge/contract";
import { Button } from "../controls/Button";
import { Problems, StatusLine } from "../controls/StatusLine";
import { onKeys } from "../draw/gestures";
import type { Page } from "../draw/page";
import { LiveSettings } from "../state/settings";

/** Shows a scene's widget in an element: the live one by its reference, or a saved one by its position. */
export type ShowScene = (scene: string | number, element: HTMLElement) => Promise<() => void>;

type WalkthroughValues = Pick<StageSnapshot, "scene" | "large_type">;

class Walkthrough {
  readonly scenes = computed(() => this.bridge.watch("_outline").value ?? []);
  readonly #settings: LiveSettings<WalkthroughValues>;
  /** What changes without Python: everything in a saved page, and the type size once the kernel has gone. */
  readonly #local = signal<Partial<WalkthroughValues>>({});
  readonly values = computed(() => ({ ...this.#settings.values.value, ...this.#local.value }));
  readonly resets = signal(0);
  readonly blockedBy = computed(() => this.bridge.isLost.value && this.bridge.offlineReason.value);

  constructor(
    readonly bridge: Bridge<WalkthroughContract>,
    readonly showScene: ShowScene,
  ) {
    this.#settings = new LiveSettings(bridge, () => bridge.watch("_stage").value as StageSnapshot);
  }

  set(changes: Partial<WalkthroughValues>): void {
    if (this.bridge.offlineReason.peek()) this.#local.value = { ...this.#local.peek(), ...changes };
    else void this.#settings.set(changes);
  }

  goTo(scene: number): void {
    if (!this.blockedBy.peek() && scene in this.scenes.peek()) this.set({ scene });
  }

  reset(): void {
    if (this.bridge.offlineReason.peek()) this.resets.value++;
    else void this.bridge.request("reset", {});
  }
}

export function walkthroughApp(bridge: Bridge<WalkthroughContract>, _: Page, showScene: ShowScene) {
  return <Lesson walk={new Walkthrough(bridge, showScene)} />;
}

function Lesson({ walk }: { walk: Walkthrough }) {
  const [scenes, blockedBy] = [walk.scenes.value, walk.blockedBy.value];
  const { scene, large_type } = walk.values.value;
  const text = scenes[scene];
  if (!text) return null;
  const [back, next] = [() => walk.goTo(scene - 1), () => walk.goTo(scene + 1)];
  const turnPage = onKeys({ ArrowLeft: back, PageUp: back, ArrowRight: next, PageDown: next });
  return (
    <section
      class={large_type ? "cl-lesson cl-large-type" : "cl-lesson"}
      aria-label="Lesson"
      tabIndex={-1}
      onKeyDown={(event) => (event.target as Element).matches("input, select, textarea") || turnPage(event)}
    >
      <div class="cl-toolbar">
        <span class="cl-group">
          <Button
            label="Back"
            hint="Back (←)"
            blockedBy={blockedBy || (scene === 0 && "This is the first scene.")}
            onClick={back}
          />
          <Button
            label="Next"
            hint="Next (→)"
            blockedBy={blockedBy || (scene === scenes.length - 1 && "This is the last scene.")}
            onClick={next}
          />
        </span>
        <label class="cl-field">
          <select
            aria-label="Scene"
            value={scene}
            disabled={Boolean(blockedBy)}
            onChange={(event) => walk.goTo(Number(event.currentTarget.value))}
          >
            {groups(scenes.keys(), (at) => scenes[at].lesson).map(([lesson, positions]) => (
              <optgroup key={lesson} label={lesson || "Scenes"}>
                {positions.map((at) => (
                  <option key={at} value={at}>
                    {scenes[at].title}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
        </label>
        <span class="cl-note">
          {[text.lesson, `${scene + 1} of ${scenes.length}`].filter(Boolean).join(" · ")}
        </span>
        <StatusLine bridge={walk.bridge} />
        <Button
          label="Reset"
          hint="Put this scene back as it was"
          blockedBy={blockedBy}
          onClick={() => walk.reset()}
        />
        <Button
          label="Large type"
          pressed={large_type}
          onClick={() => walk.set({ large_type: !large_type })}
        />
      </div>
      <Problems bridge={walk.bridge} />
      <div class="cl-script" aria-live="polite">
        <p class="cl-scene-title">{text.title}</p>
        <p>{text.caption}</p>
        {text.task && (
          <p class="cl-note">
            <strong>Try:</strong> {text.task}
          </p>
        )}
      </div>
      <Stage walk={walk} />
    </section>
  );
}

function Stage({ walk }: { walk: Walkthrough }) {
  const element = useRef<HTMLDivElement>(null);
  const scene = walk.bridge.watch("_stage").value?.widget ?? walk.values.value.scene;
  useEffect(() => {
    const stage = element.current as HTMLDivElement;
    let isWanted = true;
    const showing = walk.showScene(scene, stage).catch((error) => {
      // Python closes a scene's widget once the next is chosen, perhaps before it was found.
      if (isWanted) throw error;
    });
    return () => {
      isWanted = false;
      // The keys should go on turning pages when the control that had focus goes.
      if (stage.matches(":focus-within")) stage.parentElement?.focus({ preventScroll: true });
      void showing.then((takeDown) => takeDown?.());
    };
  }, [walk, scene, walk.resets.value]);
  return <div class="cl-stage" data-scene={walk.bridge.watch("_stage").value?.scene} ref={element} />;
}

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { groups } from "d3-array";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Bridge } from "../bridge/bridge";
import type { SceneText, Stage as StageSnapshot, WalkthroughContract } from "../bridge/contract";
import { type Model, recordedScenes } from "../bridge/model";
import { magnificationOf } from "../compute/magnify";
import { Button } from "../controls/Button";
import { Problems, StatusLine } from "../controls/StatusLine";
import { onKeys } from "../draw/gestures";
import { useMeasured } from "../draw/Plot";
import type { Page } from "../draw/page";
import { LiveSettings } from "../state/settings";

/** Shows a scene's widget in an element: the live one by its reference, or a saved one by its model. */
export type ShowScene = (
  scene: string | Model,
  element: HTMLElement,
  magnification: ReadonlySignal<number>,
) => Promise<() => void>;

type WalkthroughValues = Pick<StageSnapshot, "scene" | "large_type">;

class Walkthrough {
  readonly scenes = computed(() => this.bridge.watch("_outline").value ?? []);
  readonly #settings: LiveSettings<WalkthroughValues>;
  /** What changes without Python: everything in a saved page, and the type size once the kernel has gone. */
  readonly #local = signal<Partial<WalkthroughValues>>({});
  readonly values = computed(() => ({ ...this.#settings.values.value, ...this.#local.value }));
  readonly isSaved = computed(() => this.bridge.watch("_embedded_in_scenes").value !== null);
  readonly #resets = signal(0);
  readonly #position = computed(() => this.values.value.scene);
  readonly #openRecorded: ReturnType<typeof recordedScenes>;
  /** In a saved page, the scene's model. Each turn and each Reset makes a new one. */
  readonly #recorded = computed(() => {
    this.#resets.value;
    return this.#openRecorded?.(this.#position.value);
  });
  /** What is on the stage, and its title if that is a case of the survey. */
  readonly staged = computed(() => {
    const [recorded, live] = [this.#recorded.value, this.bridge.watch("_stage").value];
    const opened = recorded?.opened.value;
    return { scene: opened?.model ?? recorded ?? live?.widget, openCase: opened?.title ?? live?.case };
  });
  readonly blockedBy = computed(() => this.bridge.isLost.value && this.bridge.offlineReason.value);
  readonly size = signal({ width: 0, height: 0 });
  readonly isPresenting = computed(() => this.page.fullScreen.isFilledBy(this.page.root));
  readonly magnification = computed(() =>
    magnificationOf(this.size.value, this.isPresenting.value, this.values.value.large_type),
  );

  constructor(
    readonly bridge: Bridge<WalkthroughContract>,
    readonly page: Page,
    readonly showScene: ShowScene,
  ) {
    this.#settings = new LiveSettings(bridge, () => bridge.watch("_stage").value as StageSnapshot);
    this.#openRecorded = recordedScenes(bridge.model);
    this.#takePresentersKeys();
  }

  /** Page Up and Page Down turn scenes before any control sees them. With Shift they reach the control. */
  #takePresentersKeys(): void {
    const turn = onKeys({ PageUp: () => this.turn(-1), PageDown: () => this.turn(1) });
    const take = (event: KeyboardEvent) => {
      // A saved page holds nothing else that the keys could be meant for.
      const isOurs =
        this.isPresenting.peek() || this.isSaved.peek() || event.composedPath().includes(this.page.root);
      if (isOurs && !event.shiftKey) turn(event);
    };
    window.addEventListener("keydown", take, true);
    this.page.onDispose(() => window.removeEventListener("keydown", take, true));
  }

  turn(by: number): void {
    this.goTo(this.values.peek().scene + by);
  }

  set(changes: Partial<WalkthroughValues>): void {
    if (this.bridge.offlineReason.peek()) this.#local.value = { ...this.#local.peek(), ...changes };
    else void this.#settings.set(changes);
  }

  goTo(scene: number): void {
    if (!this.blockedBy.peek() && scene in this.scenes.peek()) this.set({ scene });
  }

  reset(): void {
    if (this.bridge.offlineReason.peek()) this.#resets.value++;
    else void this.bridge.request("reset", {});
  }

  closeCase(): void {
    const recorded = this.#recorded.peek();
    if (recorded) recorded.opened.value = null;
    else void this.bridge.request("close_case", {});
  }
}

export function walkthroughApp(bridge: Bridge<WalkthroughContract>, page: Page, showScene: ShowScene) {
  return <Lesson walk={new Walkthrough(bridge, page, showScene)} />;
}

interface WalkProps {
  walk: Walkthrough;
}

function Lesson({ walk }: WalkProps) {
  const text = walk.scenes.value[walk.values.value.scene];
  const turnPage = onKeys({ ArrowLeft: () => walk.turn(-1), ArrowRight: () => walk.turn(1) });
  const [lesson, isPresenting] = [useRef<HTMLElement>(null), walk.isPresenting.value];
  // Present becomes Leave. If it kept the focus, Space would end the presentation.
  useLayoutEffect(() => {
    if (isPresenting) lesson.current?.focus({ preventScroll: true });
  }, [isPresenting]);
  return (
    <div class="cl-frame" ref={useMeasured(walk.size)} style={{ "--cl-magnified": walk.magnification.value }}>
      {text && (
        <section
          ref={lesson}
          class="cl-lesson"
          aria-label="Lesson"
          tabIndex={-1}
          data-text-alone={text.hasWidget ? undefined : ""}
          onKeyDown={(event) =>
            (event.target as Element).matches("input, select, textarea") || turnPage(event)
          }
        >
          <Heading walk={walk} />
          <Problems bridge={walk.bridge} />
          <div class="cl-script" aria-live="polite">
            <p>{text.caption}</p>
            <Task walk={walk} text={text} />
          </div>
          {text.hasWidget && <Stage walk={walk} />}
          <SavedPageNote walk={walk} />
        </section>
      )}
    </div>
  );
}

function Heading({ walk }: WalkProps) {
  const [scenes, blockedBy, isPresenting] = [
    walk.scenes.value,
    walk.blockedBy.value,
    walk.isPresenting.value,
  ];
  const { scene, large_type } = walk.values.value;
  return (
    <div class="cl-toolbar">
      <p class="cl-scene-title" aria-live="polite">
        {scenes[scene].title}
      </p>
      <StatusLine bridge={walk.bridge} />
      <span class="cl-toolbar-end">
        <SceneMenu walk={walk} />
        <span class="cl-group">
          <Button
            label="Back"
            hint="Back (← or Page Up)"
            blockedBy={blockedBy || (scene === 0 && "This is the first scene.")}
            onClick={() => walk.turn(-1)}
          />
          <Button
            label="Next"
            hint="Next (→ or Page Down)"
            blockedBy={blockedBy || (scene === scenes.length - 1 && "This is the last scene.")}
            onClick={() => walk.turn(1)}
          />
        </span>
        <Button
          label="Reset"
          class="cl-quiet"
          hint="Put this scene back as it was"
          blockedBy={blockedBy}
          onClick={() => walk.reset()}
        />
        {!isPresenting && (
          <Button
            label="Large type"
            class="cl-quiet"
            pressed={large_type}
            onClick={() => walk.set({ large_type: !large_type })}
          />
        )}
        <Button
          label={isPresenting ? "Leave" : "Present"}
          hint={isPresenting ? "Leave the full screen (Esc)" : "Fill the screen, for a projector"}
          onClick={() => walk.page.fullScreen.toggle(walk.page.root)}
        />
      </span>
    </div>
  );
}

/** It reads as the place in the lecture, since the scene's title is beside it. The menu lies unseen over that. */
function SceneMenu({ walk }: WalkProps) {
  const [scenes, { scene }] = [walk.scenes.value, walk.values.value];
  return (
    <label class="cl-button cl-quiet cl-opens cl-scene-menu">
      {[scenes[scene].lesson, `${scene + 1} of ${scenes.length}`].filter(Boolean).join(" · ")}
      <select
        aria-label="Scene"
        value={scene}
        disabled={Boolean(walk.blockedBy.value)}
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
  );
}

function Task({ walk, text: { task, needsPython } }: WalkProps & { text: SceneText }) {
  const { openCase } = walk.staged.value;
  if (openCase) {
    return (
      <p>
        <strong>{openCase}.</strong>{" "}
        <Button
          label="Back to the survey"
          blockedBy={walk.blockedBy.value}
          onClick={() => walk.closeCase()}
        />
      </p>
    );
  }
  return task ? (
    <p class="cl-note">
      <strong>Try:</strong> {task}
      {walk.isSaved.value && needsPython && <em> This needs Python.</em>}
    </p>
  ) : null;
}

function SavedPageNote({ walk }: WalkProps) {
  const embedded = walk.bridge.watch("_embedded_in_scenes").value;
  if (!embedded) return null;
  const notes = Object.entries(embedded);
  return (
    <div class="cl-saved-note cl-note">
      <p>This saved page has no Python. Settings work where it holds their results, and are otherwise off.</p>
      {notes.length > 0 && (
        <details>
          <summary>It embeds values from the lesson's data</summary>
          {notes.map(([sentence, scenes]) => (
            <p key={sentence}>
              {scenes.length > 1 ? "Scenes" : "Scene"} {scenes.map((scene) => scene + 1).join(", ")}:{" "}
              {sentence}
            </p>
          ))}
        </details>
      )}
    </div>
  );
}

function Stage({ walk }: WalkProps) {
  const element = useRef<HTMLDivElement>(null);
  const { scene } = walk.staged.value;
  useLayoutEffect(() => {
    if (scene == null) return; // Python is still on a scene of text.
    const stage = element.current as HTMLDivElement;
    let isWanted = true;
    const showing = walk.showScene(scene, stage, walk.magnification).catch((error) => {
      // Python closes a scene's widget once the next is chosen, perhaps before it was found.
      if (isWanted) throw error;
    });
    return () => {
      isWanted = false;
      // The keys should go on turning pages when the control that had focus goes.
      if (stage.matches(":focus-within")) stage.parentElement?.focus({ preventScroll: true });
      void showing.then((takeDown) => takeDown?.());
    };
  }, [walk, scene]);
  return (
    <div
      class="cl-stage"
      data-scene={walk.isSaved.value ? walk.values.value.scene : walk.bridge.watch("_stage").value?.scene}
      ref={element}
    />
  );
}

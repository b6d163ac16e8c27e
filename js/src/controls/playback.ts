import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Page } from "../draw/page";

export interface Timeline {
  length: number;
  /** While false, more steps are coming, and playing waits for them at the end. */
  complete: boolean;
}

const STEP_MS = 550;
const GLIDE_MS = 300;
/** Long runs play faster, so that they take no longer than this. */
const LONGEST_PLAY_MS = 25_000;
const LONGEST_PREVIEW_MS = 2500;

/** A playhead over a timeline of steps. It knows nothing of what the steps hold. */
export class Playback {
  /** Fractional between steps. */
  readonly position = signal(0);
  readonly isPlaying = signal(false);
  readonly speed = signal(1);
  readonly last = computed(() => Math.max(0, this.timeline.value.length - 1));
  /** The step shown, or being moved into. */
  readonly step = computed(() => Math.min(this.last.value, Math.ceil(this.position.value)));

  #frame = 0;
  #target: number | null = null;

  /** `onRest` hears of each step at which the user's action, or playing, leaves the playhead. */
  constructor(
    readonly page: Page,
    readonly timeline: ReadonlySignal<Timeline>,
    readonly onRest: (step: number) => void = () => {},
  ) {
    page.onDispose(() => cancelAnimationFrame(this.#frame));
  }

  /** Play briskly from the start, as a new run does by itself. */
  preview(): void {
    if (this.page.prefersStill) {
      this.jumpTo(Number.POSITIVE_INFINITY);
      return;
    }
    this.jumpTo(0);
    this.#play(() => Math.min(GLIDE_MS, LONGEST_PREVIEW_MS / this.timeline.peek().length), true);
  }

  play(): void {
    if (this.position.peek() >= this.last.peek()) this.jumpTo(0);
    this.#play(() => Math.min(STEP_MS, LONGEST_PLAY_MS / this.timeline.peek().length), false);
  }

  pause(): void {
    this.restAt(this.step.peek());
  }

  /** Glide to the next or the previous step. */
  stepBy(change: 1 | -1): void {
    const target = Math.max(0, Math.min(this.last.peek(), (this.#target ?? this.step.peek()) + change));
    if (this.page.prefersStill) {
      this.restAt(target);
      return;
    }
    this.jumpTo(this.#target ?? Math.min(this.position.peek(), this.last.peek()));
    this.#target = target;
    this.#eachFrame((elapsed) => {
      const position = this.position.peek() + (change * elapsed) / GLIDE_MS;
      if ((target - position) * change <= 0) this.restAt(target);
      else this.position.value = position;
    });
  }

  /** Move without telling anyone, as while scrubbing. Infinity stays on the last step as more arrive. */
  jumpTo(position: number): void {
    cancelAnimationFrame(this.#frame);
    this.#target = null;
    batch(() => {
      this.isPlaying.value = false;
      this.position.value = position;
    });
  }

  restAt(step: number): void {
    this.jumpTo(step);
    this.onRest(this.step.peek());
  }

  #play(stepMs: () => number, skipsWhenHidden: boolean): void {
    this.jumpTo(this.position.peek());
    this.isPlaying.value = true;
    let [exact, hiddenMs] = [this.position.peek(), 0];
    this.#eachFrame((elapsed) => {
      const last = this.last.peek();
      exact = Math.min(last, exact + (elapsed * this.speed.peek()) / stepMs());
      // A view that was just added counts as hidden for a frame or two.
      hiddenMs = this.page.isVisible.peek() ? 0 : hiddenMs + elapsed;
      if (hiddenMs > GLIDE_MS) this.restAt(skipsWhenHidden ? Number.POSITIVE_INFINITY : Math.ceil(exact));
      else if (exact === last && this.timeline.peek().complete) this.restAt(last);
      else this.position.value = this.page.prefersStill ? Math.floor(exact) : exact;
    });
  }

  #eachFrame(advance: (elapsedMs: number) => void): void {
    let before = performance.now();
    const tick = () => {
      this.#frame = requestAnimationFrame(tick);
      const now = performance.now();
      advance(now - before);
      before = now;
    };
    this.#frame = requestAnimationFrame(tick);
  }
}

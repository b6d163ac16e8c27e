import { batch, computed, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Projection } from "../bridge/contract";
import { ease } from "../compute/replay";
import type { Viewport } from "../compute/viewport";
import type { Page } from "../draw/page";

interface Points {
  x: Float32Array;
  y: Float32Array;
}

const [SWITCH_MS, FRAME_MS] = [700, 200];
/** More points than this cannot be redrawn often enough to look like motion. */
const MOST_POINTS = 200_000;

/** Carries the same rows from where they are on screen to their places on another map. */
export class Glide {
  readonly #trip = signal<{ from: Points; to: Points; isSwitch: boolean } | null>(null);
  readonly #progress = signal(1);
  #frame = 0;

  readonly points = computed(() => this.#onTheWayTo(this.places.value));

  /** Rises from 0 to 1 on the way to another plane, for marks that appear there rather than travel. */
  readonly arrival = computed(() => (this.#trip.value?.isSwitch ? ease(this.#progress.value) ** 3 : 1));

  constructor(
    page: Page,
    view: ReadonlySignal<Projection | null>,
    readonly places: ReadonlySignal<Points>,
    viewport: ReadonlySignal<Viewport>,
  ) {
    const read = () => ({ view: view.value, places: places.value, viewport: viewport.value });
    let latest: ReturnType<typeof read> | undefined;
    page.onDispose(() => cancelAnimationFrame(this.#frame));
    page.effect(() => {
      const [before, now] = [latest, read()];
      latest = now;
      if (!before?.view || before.places === now.places) return;
      const canGlide = now.viewport.size.width > 0 && now.places.x.length <= MOST_POINTS;
      untracked(() => {
        if (before.view?.space !== now.view?.space || !canGlide || page.prefersStill) return this.finish();
        const from = carry(this.#onTheWayTo(before.places), before.viewport, now.viewport);
        this.#start(from, now.places, before.view?.plane !== now.view?.plane);
      });
    });
  }

  finish(): void {
    cancelAnimationFrame(this.#frame);
    this.#trip.value = null;
  }

  #onTheWayTo(places: Points): Points {
    const trip = this.#trip.value;
    if (trip?.to !== places) return places;
    // The frames of a settling map follow each other at an even pace.
    const t = trip.isSwitch ? ease(this.#progress.value) : this.#progress.value;
    const blend = (from: Float32Array, to: Float32Array) =>
      to.map((end, row) => (Number.isNaN(from[row]) ? end : from[row] + t * (end - from[row])));
    return { x: blend(trip.from.x, places.x), y: blend(trip.from.y, places.y) };
  }

  #start(from: Points, to: Points, isSwitch: boolean): void {
    const began = performance.now();
    const tick = () => {
      const progress = (performance.now() - began) / (isSwitch ? SWITCH_MS : FRAME_MS);
      if (progress >= 1) return this.finish();
      this.#frame = requestAnimationFrame(tick);
      this.#progress.value = progress;
    };
    cancelAnimationFrame(this.#frame);
    batch(() => {
      this.#trip.value = { from, to, isSwitch };
      this.#progress.value = 0;
    });
    this.#frame = requestAnimationFrame(tick);
  }
}

/** The coordinates that a new viewport draws on the pixels where an old one drew these. */
function carry({ x, y }: Points, old: Viewport, now: Viewport): Points {
  return {
    x: x.map((value) => (value * old.xScale + old.xShift - now.xShift) / now.xScale),
    y: y.map((value) => (value * old.yScale + old.yShift - now.yShift) / now.yScale),
  };
}

import { computed, untracked } from "@preact/signals";
import type { Bridge } from "../bridge/bridge";
import type { ConsistencyLabContract, LabSettings } from "../bridge/contract";
import type { Point } from "../compute/polygon";
import { ease } from "../compute/replay";
import { Playback } from "../controls/playback";
import type { Page } from "../draw/page";
import { LiveSettings } from "./settings";

/** Everything that the lab's panels share. The playhead runs over the sample's sizes. */
export class Lab {
  readonly options = computed(() => this.bridge.watch("_settings").value as LabSettings);
  readonly sample = computed(() => this.bridge.watch("_sample").value);
  readonly paths = computed(() => this.bridge.watch("_paths").value);
  readonly settings: LiveSettings<object>;
  readonly playback: Playback;

  /** The sample's size and best centres at the playhead, gliding between sizes. */
  readonly moment = computed(() => {
    const sample = this.sample.value;
    if (!sample) return null;
    const position = Math.min(this.playback.position.value, sample.sizes.length - 1);
    const [from, to, t] = [Math.floor(position), Math.ceil(position), position % 1];
    const between = (start: number, end: number) => start + (end - start) * ease(t);
    return {
      size: Math.round(sample.sizes[from] ** (1 - t) * sample.sizes[to] ** t),
      centers: sample.centers[from].map(([x, y], center): Point => {
        const end = sample.centers[to][center];
        return [between(x, end[0]), between(y, end[1])];
      }),
    };
  });

  constructor(
    readonly bridge: Bridge<ConsistencyLabContract>,
    readonly page: Page,
  ) {
    this.settings = new LiveSettings(bridge, () => ({}));
    const timeline = computed(() => ({ length: this.sample.value?.sizes.length ?? 0, complete: true }));
    this.playback = new Playback(page, timeline);
    page.effect(() => this.sample.value && untracked(() => this.playback.preview()));
  }
}

export interface LabProps {
  lab: Lab;
}

import { computed, signal } from "@preact/signals";
import type { SlowMap } from "../bridge/contract";
import type { Results } from "./results";

/** Which map the scatter shows. A quick one is always there, and stands in until a slow one has a frame. */
export class MapChoice {
  readonly #chosenOffline = signal<string | null>(null);
  #furthest: SlowMap | null = null;

  readonly chosen = computed((): string => {
    const { bridge, settings } = this.results;
    const name = (bridge.offlineReason.value && this.#chosenOffline.value) || settings.values.value.map;
    // Python sends a slow map only if it has chosen one.
    const shown = this.#received.value?.projection ?? this.results.projection.value;
    return name === "auto" ? (shown?.map ?? "pca") : name;
  });

  /** Work that gave way starts again through the same frames, which are not shown twice. */
  readonly #received = computed(() => {
    const [latest, earlier] = [this.results.bridge.watch("_slow_map").value, this.#furthest];
    const isSame = latest && earlier && latest.projection.plane === earlier.projection.plane;
    if (!isSame || (latest.frame ?? Infinity) > (earlier.frame ?? Infinity)) this.#furthest = latest;
    return this.#furthest?.space === this.results.projection.value?.space ? this.#furthest : null;
  });

  readonly #slow = computed(() =>
    this.#received.value?.projection.map === this.chosen.value ? this.#received.value : null,
  );

  readonly view = computed(() => this.#slow.value?.projection ?? this.results.projection.value);

  /** What a lasso names, so that Python applies it to the same picture. */
  readonly pictureId = computed(() => this.#slow.value?.frameId ?? this.view.value?.plane ?? "");

  /** Whether the picture is the chosen map, at rest. */
  readonly isSettled = computed(
    () => this.view.value?.map === this.chosen.value && typeof this.#slow.value?.frame !== "number",
  );

  readonly faithfulness = computed(() => {
    const measured = this.results.bridge.watch("_faithfulness").value;
    return measured?.plane === this.results.projection.value?.plane ? measured : null;
  });

  constructor(readonly results: Results) {}

  /** The share of each row's true neighbours that a map keeps, if that is known. */
  keptBy(map: string): number | null {
    if (map === this.results.projection.value?.map) return this.faithfulness.value?.kept ?? null;
    return map === this.#received.value?.projection.map ? this.#received.value.kept : null;
  }

  /** With no kernel, only the maps that the page holds can be chosen. */
  obstacleTo(map: string): string | null | false {
    const isHeld = [this.results.projection.value?.map, this.#received.value?.projection.map].includes(map);
    return !isHeld && this.results.settings.obstacleTo({ map });
  }

  choose(map: string): void {
    const { settings } = this.results;
    this.#chosenOffline.value = settings.obstacleTo({ map }) ? map : null;
    void settings.set({ map });
  }
}

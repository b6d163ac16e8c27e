import { computed, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Bridge } from "../bridge/bridge";
import {
  type ExplorerSnapshots,
  NO_CLUSTER,
  type Settings,
  type SettingValues,
  type Trace,
} from "../bridge/snapshots";
import type { Forest } from "../compute/forest";
import { Replay } from "../compute/replay";
import { clusterColor } from "../draw/palette";
import { Cut } from "./cut";
import type { Page } from "./page";
import { Playback } from "./playback";
import { ScatterScene } from "./scatter";
import { Selection } from "./selection";
import { LiveSettings } from "./settings";

type InSpace =
  "_trace" | "_silhouettes" | "_tree" | "_sweep" | "_values" | "_coloring" | "_tool" | "_restarts";

/** Everything that the explorer's panels share. Panels read it and act on it, never on each other. */
export class Explorer {
  readonly options = computed(() => this.bridge.watch("_settings").value as Settings);
  readonly projection = computed(() => this.bridge.watch("_projection").value);
  readonly trace = this.#inSpace("_trace");
  readonly silhouettes = this.#inSpace("_silhouettes");
  readonly tree = this.#inSpace("_tree");
  readonly sweep = this.#inSpace("_sweep");
  readonly rowValues = this.#inSpace("_values");
  readonly coloring = this.#inSpace("_coloring");
  readonly workings = this.#inSpace("_tool");
  readonly restarts = this.#inSpace("_restarts");
  /** A half-built tree, while a tool steps through the merges. */
  readonly forest = signal<Forest | null>(null);
  /** The drawn row under the pointer. */
  readonly hovered = signal<number | null>(null);

  readonly settings: LiveSettings<SettingValues>;
  readonly playback: Playback;
  readonly selection: Selection;
  readonly cut: Cut;
  readonly scatter: ScatterScene;

  readonly replay = computed(() => {
    const trace = this.trace.value;
    return trace && new Replay(trace.steps, this.projection.peek()?.x.length ?? 0);
  });

  /** The result's labels, wherever the playhead is. */
  readonly finalLabels = computed(() => this.replay.value?.labelsAt(this.playback.last.value) ?? null);

  /** The number of clusters that the controls show. */
  readonly count = computed(() => {
    const { n_clusters, method } = this.settings.values.value;
    const found = this.trace.value?.colors.length;
    return n_clusters === "auto" || method === "labels" ? (found ?? 2) : n_clusters;
  });

  readonly names = computed(() => {
    const names = this.bridge.watch("_names").value;
    return names?.run === this.trace.value?.run ? names : null;
  });

  constructor(
    readonly bridge: Bridge<ExplorerSnapshots>,
    readonly page: Page,
  ) {
    this.settings = new LiveSettings(bridge, () => this.options.value.values);
    this.selection = new Selection(bridge, page, this.projection);
    const timeline = computed(() => ({
      length: this.trace.value?.steps.length ?? 0,
      complete: this.trace.value?.complete ?? false,
    }));
    this.playback = new Playback(page, timeline, (step) => this.#reportStep(step));
    this.cut = new Cut(this);
    this.scatter = new ScatterScene(this);
    this.#followRuns();
  }

  /** Ask for a number of clusters. Given labels and given centres both fix it, so they give way. */
  setCount(n_clusters: number | "auto"): void {
    const { method, init } = this.settings.values.peek();
    void this.settings.set({
      n_clusters,
      ...(method === "labels" && { method: "kmeans" }),
      ...(init === "custom" && { init: "k-means++" }),
    });
  }

  shows(panel: string): boolean {
    return this.bridge.watch("_panels").value?.shown.includes(panel) ?? true;
  }

  nameOf(cluster: number): string {
    if (cluster < 0 || cluster === NO_CLUSTER) return "Noise";
    return this.names.value?.names[cluster] ?? `Cluster ${cluster}`;
  }

  colorOf(cluster: number): string {
    return clusterColor(this.trace.value?.colors[cluster], this.page.isDark.value);
  }

  selectCluster(cluster: number, adds = false): void {
    const labels = this.finalLabels.peek();
    if (labels)
      this.selection.selectWhere((row) => labels[row] === cluster, { kind: "cluster", cluster }, adds);
  }

  #inSpace<Name extends InSpace>(name: Name): ReadonlySignal<ExplorerSnapshots[Name] | null> {
    return computed(() => {
      const snapshot = this.bridge.watch(name).value;
      return snapshot && snapshot.space === this.projection.value?.space ? snapshot : null;
    });
  }

  #reportStep(step: number): void {
    const trace = this.trace.peek();
    if (trace?.complete)
      void this.bridge.request("step", { run: trace.run, step, origin: this.bridge.viewId });
  }

  #introduceRun(): void {
    if (!this.shows("steps")) {
      this.playback.restAt(Number.POSITIVE_INFINITY);
      return;
    }
    if (this.settings.values.peek().tool !== "seeding") {
      this.playback.preview();
      return;
    }
    // The seeding tool stays on the picks, so that its slider changes one picture.
    const nPicks = this.trace.peek()?.steps.filter(({ kind }) => kind === "seed").length ?? 0;
    const step = Math.floor(this.playback.position.peek());
    this.playback.restAt(step < nPicks - 1 ? step : 0);
  }

  /** A new run plays once. One that Python has a playhead for, as after a reload, goes there instead. */
  #followRuns(): void {
    const run = computed(() => this.trace.value?.run);
    let followed: Trace["run"] | undefined;
    this.page.effect(() => {
      const [current, playhead] = [run.value, this.bridge.watch("_playhead").value];
      const isNew = current !== followed;
      followed = current;
      if (current === undefined) return;
      untracked(() => {
        if (playhead?.run !== current) {
          if (isNew) this.#introduceRun();
        } else if (isNew || playhead.origin !== this.bridge.viewId) {
          this.playback.jumpTo(playhead.step);
        }
      });
    });
  }
}

export interface PanelProps {
  explorer: Explorer;
}

import { computed, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Bridge } from "../bridge/bridge";
import type { ClusterExplorerContract, MethodInfo, Settings, SettingValues } from "../bridge/contract";
import { NO_CLUSTER } from "../bridge/decode";
import type { Forest } from "../compute/forest";
import { Replay } from "../compute/replay";
import { Playback } from "../controls/playback";
import type { Page } from "../draw/page";
import { clusterColor } from "../draw/palette";
import { Selection } from "./selection";
import { LiveSettings } from "./settings";

type Snapshots = ClusterExplorerContract["snapshots"];
type InSpace = { [Name in keyof Snapshots]: Snapshots[Name] extends { space: string } | null ? Name : never };

type TypedName = ClusterExplorerContract["requests"]["rename"] & { answeredAt?: Snapshots["_names"] | null };

/** Python's results as signals, with the settings, the playhead and the selection that go with them. */
export class Results {
  readonly options = computed(() => this.bridge.watch("_settings").value as Settings);
  readonly projection = computed(() => this.bridge.watch("_projection").value);
  readonly trace = this.inSpace("_trace");
  readonly silhouettes = this.inSpace("_silhouettes");
  readonly tree = this.inSpace("_tree");
  readonly sweep = this.inSpace("_sweep");
  readonly rowValues = this.inSpace("_row_values");
  readonly rowPortrait = this.inSpace("_row_portrait");
  readonly leafNames = this.inSpace("_leaf_names");
  readonly coloring = this.inSpace("_coloring");
  /** A half-built tree, while a tool steps through the merges. */
  readonly forest = signal<Forest | null>(null);
  /** The drawn row under the pointer. */
  readonly hovered = signal<number | null>(null);

  readonly settings: LiveSettings<SettingValues>;
  readonly playback: Playback;
  readonly selection: Selection;

  readonly replay = computed(() => {
    const trace = this.trace.value;
    return trace && new Replay(trace.steps, this.projection.peek()?.x.length ?? 0);
  });

  /** The result's labels, wherever the playhead is. */
  readonly finalLabels = computed(() => this.replay.value?.labelsAt(this.playback.last.value) ?? null);

  readonly method = computed(
    () =>
      this.options.value.methods.find(({ name }) => name === this.settings.values.value.method) as MethodInfo,
  );

  /** The number of clusters that the controls show. */
  readonly count = computed(() => {
    const { n_clusters } = this.settings.values.value;
    return n_clusters !== "auto" && this.method.value.hasCount
      ? n_clusters
      : (this.trace.value?.colors.length ?? 2);
  });

  /** Why the number of clusters cannot be set. */
  readonly countObstacle = computed(() => {
    const { takesCount, label } = this.method.value;
    return (
      this.settings.obstacleToAny("n_clusters") ||
      (!takesCount && `${label} finds its own number of clusters.`)
    );
  });

  #openPanels: string[] = [];

  /** Whether what is unfinished will stay so: the work was stopped, or it failed, or there is no Python. */
  readonly isHalted = computed(() => {
    const status = this.bridge.watch("_status").value;
    return Boolean(this.bridge.offlineReason.value || status?.stopped || (status?.error && !status.stage));
  });

  /** Names that the user has typed. Each shows until Python's first word on names after its receipt. */
  readonly #typedNames = signal<TypedName[]>([]);

  readonly names = computed(() => {
    const confirmed = this.bridge.watch("_names").value;
    if (!confirmed || confirmed.run !== this.trace.value?.run) return null;
    const names = [...confirmed.names];
    for (const { run, cluster, name, answeredAt } of this.#typedNames.value)
      if (run === confirmed.run && (answeredAt ?? confirmed) === confirmed) names[cluster] = name || null;
    return { ...confirmed, names };
  });

  /** The verdicts, while they are about the clusters on screen. */
  readonly trust = computed(() => {
    const trust = this.bridge.watch("_trust").value;
    return trust && trust.run === this.trace.value?.run ? trust : null;
  });

  readonly groups = computed(() => {
    const groups = this.bridge.watch("_groups").value;
    return groups && groups.run === this.trace.value?.run ? groups : null;
  });

  /** Each cluster's place in the palette. In groups, they form families. */
  readonly slots = computed(() => (this.groups.value ?? this.trace.value)?.colors ?? []);

  constructor(
    readonly bridge: Bridge<ClusterExplorerContract>,
    readonly page: Page,
  ) {
    this.settings = new LiveSettings(bridge, () => this.options.value.values);
    this.selection = new Selection(bridge, page, this.projection);
    const timeline = computed(() => ({
      length: this.trace.value?.steps.length ?? 0,
      complete: Boolean(this.trace.value?.sizes) || this.isHalted.value,
    }));
    this.playback = new Playback(page, timeline, (step) => this.#reportStep(step));
    this.#followRuns();
  }

  /** Have Python compute a panel's views, until the function that is returned is called. */
  open(panel: string): () => void {
    const report = (panels: string[]) => {
      this.#openPanels = panels;
      void this.bridge.request(
        "open",
        { origin: this.bridge.viewId, panels },
        { series: "open", isQuiet: true },
      );
    };
    report([...this.#openPanels, panel]);
    return () => report(this.#openPanels.filter((other) => other !== panel));
  }

  shows(panel: string): boolean {
    return this.bridge.watch("_panels").value?.includes(panel) ?? true;
  }

  /** What a panel says in place of a result: the work in hand, or why none will come. */
  awaiting(work: string): string {
    if (!this.isHalted.value) return work;
    const isStopped = this.bridge.watch("_status").value?.stopped;
    return this.bridge.offlineReason.value ?? (isStopped ? "Stopped before this was ready." : "No result.");
  }

  async rename(run: string, cluster: number, name: string): Promise<void> {
    const typed = { run, cluster, name: name.trim() };
    this.#typedNames.value = [...this.#typedNames.peek(), typed];
    const refusal = await this.bridge.request("rename", typed);
    if (!refusal && this.bridge.offlineReason.peek()) return; // No word from Python will come.
    const latest = this.bridge.watch("_names").peek();
    this.#typedNames.value = this.#typedNames.peek().flatMap((each) => {
      if (each === typed) return refusal ? [] : { ...typed, answeredAt: latest };
      return (each.answeredAt ?? latest) === latest ? each : [];
    });
  }

  nameOf(cluster: number): string {
    if (cluster < 0 || cluster === NO_CLUSTER) return "Noise";
    return this.names.value?.names[cluster] ?? `Cluster ${cluster}`;
  }

  colorOf(cluster: number): string {
    return clusterColor(this.slots.value[cluster], this.page.isDark.value);
  }

  selectCluster(cluster: number, adds = false): void {
    const [labels, of] = [this.finalLabels.peek(), this.trace.peek()?.run];
    if (labels && of)
      this.selection.selectWhere(
        (row) => labels[row] === cluster,
        { kind: "cluster", of, at: cluster },
        adds,
      );
  }

  /** A snapshot, while it is about the rows that the scatter shows. */
  inSpace<Name extends InSpace[keyof Snapshots]>(name: Name): ReadonlySignal<Snapshots[Name] | null> {
    return computed(() => {
      const snapshot = this.bridge.watch(name).value;
      return snapshot && snapshot.space === this.projection.value?.space ? snapshot : null;
    });
  }

  #reportStep(step: number): void {
    const trace = this.trace.peek();
    if (!trace?.sizes) return;
    const fields = { run: trace.run, step, origin: this.bridge.viewId };
    void this.bridge.request("step", fields, { series: "step", isQuiet: true });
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
    let followed: string | undefined;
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

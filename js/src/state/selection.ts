import { computed, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Bridge } from "../bridge/bridge";
import type { ClusterExplorerContract, Projection } from "../bridge/contract";
import { packMask, unpackMask } from "../bridge/decode";
import type { Page } from "../draw/page";

/** A selection in the data's own terms. Python applies it to every row when only a sample is drawn. */
export type Gesture = ClusterExplorerContract["requests"]["select_by"]["gesture"];

interface Selected {
  /** 1 for each selected row among those drawn. Null when nothing is selected. */
  mask: Uint8Array | null;
  source: Gesture["kind"] | "python";
  space: string | null;
}

/** The longest wait between the two halves of a double click, as systems set it by default. */
const DOUBLE_CLICK_MS = 500;

/** The one selection that every panel shows. Python hears of it when a gesture ends. */
export class Selection {
  readonly #selected = signal<Selected>({ mask: null, source: "python", space: null });
  readonly #space = computed(() => this.projection.value?.space ?? null);
  #beforeGesture: Uint8Array | null | undefined;
  /** What was selected before some clicks that may yet be taken back, and the requests that they held. */
  #clicks: { before: Selected; requests: (() => void)[]; timer?: number } | null = null;
  #isClicking = false;

  readonly mask = computed(() => {
    const { mask, space } = this.#selected.value;
    return space === this.#space.value ? mask : null;
  });
  readonly source = computed(() => this.#selected.value.source);
  /** How many rows are selected, drawn or not. */
  readonly count = computed(() => {
    const mask = this.mask.value;
    if (!mask) return 0;
    const confirmed = this.bridge.watch("_selection").value?.count;
    return (this.isSampled && confirmed) || countSelected(mask);
  });

  constructor(
    readonly bridge: Bridge<ClusterExplorerContract>,
    page: Page,
    readonly projection: ReadonlySignal<Projection | null>,
  ) {
    page.onDispose(() => clearTimeout(this.#clicks?.timer));
    bridge.beforeRequest = () => this.#confirmClicks();
    page.effect(() => {
      const snapshot = bridge.watch("_selection").value;
      const isEcho = snapshot?.origin === bridge.viewId && snapshot.space === this.#selected.peek().space;
      if (snapshot && snapshot.space === this.#space.value && !isEcho) this.#followPython();
    });
  }

  get isSampled(): boolean {
    const projection = this.projection.value;
    return projection !== null && projection.x.length < projection.nRows;
  }

  /** Show a gesture's rows while it goes on. `adds` keeps the rows selected before it began. */
  preview(mask: Uint8Array, source: Gesture["kind"], adds = false): void {
    if (this.#beforeGesture === undefined) this.#beforeGesture = this.mask.peek();
    const before = adds ? this.#beforeGesture : null;
    if (before) for (let row = 0; row < mask.length; row++) mask[row] |= before[row];
    this.#selected.value = { mask, source, space: this.#space.peek() };
  }

  /** End a gesture. */
  select(mask: Uint8Array, gesture: Gesture, adds = false): void {
    this.preview(mask, gesture.kind, adds);
    this.#beforeGesture = undefined;
    const fields = { space: this.#space.peek() ?? "", origin: this.bridge.viewId };
    this.#tell(async () => {
      const refusal = await (untracked(() => this.isSampled)
        ? this.bridge.request("select_by", { ...fields, gesture, adds })
        : this.bridge.request("select", { ...fields, mask: packMask(mask).buffer }, { series: "select" }));
      if (refusal && !this.bridge.offlineReason.peek()) this.#followPython();
    });
    if (!mask.includes(1)) this.#selected.value = { ...this.#selected.peek(), mask: null };
  }

  /** Select the drawn rows that pass a test. */
  selectWhere(test: (row: number) => boolean, gesture: Gesture, adds = false): void {
    const mask = new Uint8Array(this.projection.peek()?.x.length ?? 0);
    for (let row = 0; row < mask.length; row++) mask[row] = test(row) ? 1 : 0;
    this.select(mask, gesture, adds);
  }

  clear(): void {
    this.#beforeGesture = undefined;
    if (!this.mask.peek()) return;
    const space = this.#space.peek() ?? "";
    this.#selected.value = { mask: null, source: "python", space };
    const fields = { space, origin: this.bridge.viewId, mask: new ArrayBuffer(0) };
    this.#tell(() => this.bridge.request("select", fields, { series: "select" }));
  }

  /** Make a click's change. Python waits to see whether it is half of a double click, which selects nothing. */
  click(change: () => void): void {
    this.#clicks ??= { before: this.#selected.peek(), requests: [] };
    clearTimeout(this.#clicks.timer);
    this.#clicks.timer = window.setTimeout(() => this.#confirmClicks(), DOUBLE_CLICK_MS);
    this.#isClicking = true;
    change();
    this.#isClicking = false;
  }

  takeBackClicks(): void {
    if (this.#clicks) this.#selected.value = this.#clicks.before;
    this.#endClicks();
  }

  #confirmClicks(): void {
    for (const request of this.#endClicks()) request();
  }

  #endClicks(): (() => void)[] {
    const { requests = [], timer } = this.#clicks ?? {};
    clearTimeout(timer);
    this.#clicks = null;
    return requests;
  }

  #tell(request: () => void): void {
    if (this.#isClicking) this.#clicks?.requests.push(request);
    else for (const each of [...this.#endClicks(), request]) each();
  }

  #followPython(): void {
    this.#endClicks();
    const { mask = null, space = null } = this.bridge.watch("_selection").peek() ?? {};
    this.#selected.value = {
      mask: mask && unpackMask(mask, this.projection.peek()?.x.length ?? 0),
      source: "python",
      space,
    };
  }
}

function countSelected(mask: Uint8Array): number {
  let count = 0;
  for (let row = 0; row < mask.length; row++) count += mask[row];
  return count;
}

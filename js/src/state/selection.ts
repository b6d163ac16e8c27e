import { computed, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Bridge } from "../bridge/bridge";
import { packMask, unpackMask } from "../bridge/decode";
import type { ExplorerSnapshots, Projection } from "../bridge/snapshots";
import type { Page } from "./page";

/** A selection in the data's own terms. Python applies it to every row when only a sample is drawn. */
export type Gesture =
  | { kind: "lasso"; plane: string; polygon: [number, number][] }
  | { kind: "bars"; ranges: [cluster: number, low: number, high: number][] }
  | { kind: "branch"; node: number }
  | { kind: "cluster"; cluster: number }
  | { kind: "category"; code: number }
  | { kind: "row"; row: number };

interface Selected {
  /** 1 for each selected row among those drawn. Null when nothing is selected. */
  mask: Uint8Array | null;
  source: Gesture["kind"] | "python";
  space: string | null;
}

/** The one selection that every panel shows. Python hears of it when a gesture ends. */
export class Selection {
  readonly #selected = signal<Selected>({ mask: null, source: "python", space: null });
  #beforeGesture: Uint8Array | null | undefined;

  readonly mask = computed(() => {
    const { mask, space } = this.#selected.value;
    return space === this.projection.value?.space ? mask : null;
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
    readonly bridge: Bridge<ExplorerSnapshots>,
    page: Page,
    readonly projection: ReadonlySignal<Projection | null>,
  ) {
    const nDrawn = computed(() => projection.value?.x.length ?? 0);
    page.effect(() => {
      const snapshot = bridge.watch("_selection").value;
      if (!snapshot || snapshot.origin === bridge.viewId) return;
      const mask = snapshot.mask && unpackMask(snapshot.mask, nDrawn.value);
      this.#selected.value = { mask, source: "python", space: snapshot.space };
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
    this.#selected.value = { mask, source, space: this.projection.peek()?.space ?? null };
  }

  /** End a gesture. */
  select(mask: Uint8Array, gesture: Gesture, adds = false): void {
    this.preview(mask, gesture.kind, adds);
    this.#beforeGesture = undefined;
    const fields = { space: this.#selected.peek().space, origin: this.bridge.viewId };
    if (untracked(() => this.isSampled)) {
      // Added gestures build on each other, so none may replace another in the queue.
      void this.bridge.request(
        "select_by",
        { ...fields, gesture, adds },
        { kind: `select-${Math.random()}` },
      );
    } else {
      void this.bridge.request("select", fields, { buffers: [packMask(mask).buffer] });
    }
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
    this.#selected.value = { mask: null, source: "python", space: null };
    void this.bridge.request("deselect", { origin: this.bridge.viewId }, { kind: "select" });
  }
}

function countSelected(mask: Uint8Array): number {
  let count = 0;
  for (let row = 0; row < mask.length; row++) count += mask[row];
  return count;
}

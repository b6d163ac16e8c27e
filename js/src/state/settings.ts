import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { least } from "d3-array";
import type { Bridge } from "../bridge/bridge";
import type { LiveWidgetContract, WalkthroughContract } from "../bridge/contract";

type SetFields = WalkthroughContract["requests"]["set"];
export type Changes = SetFields["values"];

/** Python's settings, overlaid with the changes that it has not answered yet. */
export class LiveSettings<Values extends object> {
  readonly values: ReadonlySignal<Values & Changes>;
  readonly #unanswered = signal<Changes[]>([]);

  constructor(
    readonly bridge: Bridge<LiveWidgetContract & { requests: { set: SetFields } }>,
    confirmed: () => Values,
  ) {
    this.values = computed(() => Object.assign({}, confirmed(), ...this.#unanswered.value));
  }

  obstacleTo(values: Changes): string | null {
    return this.bridge.obstacleTo("set", { values, gesture: null });
  }

  /** With no Python, the values that a setting can still be given. Null if it can be given any. */
  heldValues(name: string): unknown[] | null {
    return this.bridge.offlineReason.value ? (this.bridge.model.recorded?.valuesOf(name) ?? []) : null;
  }

  /** Why a setting cannot be changed at all. */
  obstacleToAny(name: string): string | null {
    return (this.heldValues(name)?.length ?? 2) > 1 ? null : this.bridge.offlineReason.value;
  }

  /** A slider stops only at numbers that have a result. */
  nearestHeld(name: string, wanted: number): number {
    const numbers = this.heldValues(name)?.filter((value) => typeof value === "number") ?? [];
    return least(numbers, (value) => Math.abs(value - wanted)) ?? wanted;
  }

  /** The seed after this one. A saved lesson goes round those that it holds. */
  nextSeed(name: string, seed: number): number {
    return this.obstacleTo({ [name]: seed + 1 }) ? Number(this.heldValues(name)?.[0] ?? seed) : seed + 1;
  }

  /** Each change is judged by itself. Those of one `gesture`, such as a drag, are undone as one. */
  async set(values: Changes, gesture: string | null = null): Promise<void> {
    if (!this.bridge.offlineReason.peek()) this.#unanswered.value = [...this.#unanswered.peek(), values];
    await this.bridge.request("set", { values, gesture }, { series: gesture ?? undefined });
    this.#unanswered.value = this.#unanswered.peek().filter((other) => other !== values);
  }
}

import { computed, type ReadonlySignal, signal } from "@preact/signals";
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

  /** Each change is judged by itself. Those of one `gesture`, such as a drag, are undone as one. */
  async set(values: Changes, gesture: string | null = null): Promise<void> {
    this.#unanswered.value = [...this.#unanswered.peek(), values];
    await this.bridge.request("set", { values, gesture }, { series: gesture ?? undefined });
    this.#unanswered.value = this.#unanswered.peek().filter((other) => other !== values);
  }
}

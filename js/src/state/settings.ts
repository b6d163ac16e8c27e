import { computed, type ReadonlySignal, signal } from "@preact/signals";

interface Requester {
  request(type: string, fields: object): Promise<void>;
}

/** Python's settings, overlaid with the changes that it has not answered yet. */
export class LiveSettings<Values extends object> {
  readonly values: ReadonlySignal<Values>;
  readonly #unanswered = signal<Partial<Values>>({});

  constructor(
    readonly bridge: Requester,
    confirmed: () => Values,
  ) {
    this.values = computed(() => ({ ...confirmed(), ...this.#unanswered.value }));
  }

  /** A refused change falls back to Python's value. */
  async set(changes: Partial<Values>): Promise<void> {
    const values = { ...this.#unanswered.peek(), ...changes };
    this.#unanswered.value = values;
    await this.bridge.request("set", { values });
    if (this.#unanswered.peek() === values) this.#unanswered.value = {};
  }
}

import {
  batch,
  computed,
  effect,
  type ReadonlySignal,
  type Signal,
  signal,
  untracked,
} from "@preact/signals";
import type { LiveWidgetContract } from "./contract";
import { decode, type Packed } from "./decode";
import type { Model } from "./model";

interface Request {
  content: { id: string; type: string };
  buffers: ArrayBuffer[];
  series?: string;
  isQuiet?: boolean;
  done: ((refusal: string | null) => void)[];
}

interface Owner {
  onDispose(cleanup: () => void): void;
}

const WAITING_AFTER_MS = 700;
/** A dropped socket loses messages. Python ignores an id that it has already answered. */
const RESEND_EVERY_MS = 5000;

/** The only code that touches the model. Snapshots come in as signals, and requests go out one at a time. */
export class Bridge<Contract extends LiveWidgetContract = LiveWidgetContract> {
  /** Tags this view's requests, so that it can tell their echoes from other people's changes. */
  readonly viewId = Math.random().toString(36).slice(2);
  readonly isWaiting = signal(false);
  /** Why Python refused a request. It stays until the user asks for something else. */
  readonly refusal = signal<string | null>(null);
  /** Why controls that need Python cannot act, or null when they can. */
  readonly offlineReason = computed(() => {
    if (this.model.recorded) return "This saved page has no Python, and holds no result for that.";
    if (!this.model.send) return "A saved page has no Python to compute this.";
    return this.isLost.value ? "This needs Python, and there is no kernel. Run the cell again." : null;
  });

  /** Sends whatever the user did earlier, and that is still held back. */
  beforeRequest = () => {};

  readonly #signals = new Map<string, ReadonlySignal<unknown>>();
  /** The first is in flight. */
  readonly #queue: Request[] = [];
  #timer = 0;
  #sent = 0;

  constructor(
    readonly model: Model,
    private readonly owner: Owner,
    readonly isLost: Signal<boolean>,
  ) {
    const receipts = (this as Bridge).watch("_receipts");
    owner.onDispose(receipts.subscribe((all) => this.#acknowledge(all ?? {})));
    owner.onDispose(
      effect(() => {
        while (isLost.value && this.#queue.length) this.#finish(this.offlineReason.peek());
      }),
    );
    owner.onDispose(() => clearTimeout(this.#timer));
  }

  /** A snapshot trait as a signal. It is decoded once a change, and only if something reads it. */
  watch<Name extends keyof Contract["snapshots"] & string>(
    name: Name,
  ): ReadonlySignal<Contract["snapshots"][Name] | null> {
    if (!this.#signals.has(name)) {
      const packed = signal(this.model.get(name) as Packed | undefined);
      const update = () => {
        packed.value = this.model.get(name) as Packed;
      };
      this.model.on(`change:${name}`, update);
      this.owner.onDispose(() => this.model.off(`change:${name}`, update));
      const decoded = computed(() => (packed.value ? decode(packed.value) : null));
      this.#signals.set(name, decoded);
    }
    return this.#signals.get(name) as ReadonlySignal<never>;
  }

  /** Why this request would get no answer, or null. A saved lesson holds the answers to some. */
  obstacleTo<Type extends keyof Contract["requests"] & string>(
    type: Type,
    fields: Contract["requests"][Type],
  ): string | null {
    return this.model.recorded?.canAnswer({ ...(fields as object), type }) ? null : this.offlineReason.value;
  }

  /**
   * Ask Python for something. Resolves to its refusal, or null; at once if there is no kernel.
   *
   * A request replaces the one that waits just before it in the same `series`, so that a drag builds no
   * queue. One that `isQuiet` is the widget's own, and wipes no message that is being read.
   */
  request<Type extends keyof Contract["requests"] & string>(
    type: Type,
    fields: Contract["requests"][Type],
    options: Pick<Request, "series" | "isQuiet"> = {},
  ): Promise<string | null> {
    if (!options.isQuiet) {
      this.beforeRequest();
      this.refusal.value = null;
    }
    if (this.offlineReason.peek()) {
      const asked = { ...(fields as object), type };
      const isAnswered = untracked(() => batch(() => this.model.recorded?.answer(asked)));
      return Promise.resolve(isAnswered ? null : this.offlineReason.peek());
    }
    return new Promise((resolve) => {
      const entries = Object.entries(fields as object);
      const plain = Object.fromEntries(entries.filter(([, value]) => !(value instanceof ArrayBuffer)));
      const replaces =
        options.series && this.#queue.length > 1 && this.#queue.at(-1)?.series === options.series;
      this.#queue.push({
        ...options,
        content: { ...plain, type, id: `${this.viewId}-${this.#sent++}` },
        buffers: entries.map(([, value]) => value).filter((value) => value instanceof ArrayBuffer),
        done: [...((replaces && this.#queue.pop()?.done) || []), resolve],
      });
      if (this.#queue.length === 1) this.#send(WAITING_AFTER_MS);
    });
  }

  #send(patienceMs: number): void {
    this.#timer = window.setTimeout(() => {
      this.isWaiting.value = true;
      this.#timer = window.setTimeout(() => this.#send(0), RESEND_EVERY_MS);
    }, patienceMs);
    try {
      this.model.send?.(this.#queue[0].content, undefined, this.#queue[0].buffers);
    } catch {
      this.isLost.value = true; // A comm throws once its kernel has been shut down.
    }
  }

  #acknowledge(receipts: Record<string, string | null>): void {
    const refusal = receipts[this.#queue[0]?.content.id];
    if (refusal === undefined) return;
    if (refusal) this.refusal.value = refusal;
    this.#finish(refusal);
    if (this.#queue.length) this.#send(WAITING_AFTER_MS);
  }

  #finish(refusal: string | null): void {
    clearTimeout(this.#timer);
    this.isWaiting.value = false;
    for (const resolve of this.#queue.shift()?.done ?? []) resolve(refusal);
  }
}

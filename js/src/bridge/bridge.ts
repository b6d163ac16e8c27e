import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { decode } from "./decode";
import type { Model } from "./model";
import type { CommonSnapshots } from "./snapshots";

export type Connection = "live" | "waiting" | "lost" | "saved";

interface Request {
  content: { id: string; type: string };
  buffers: ArrayBuffer[];
  done: (() => void)[];
}

interface Owner {
  onDispose(cleanup: () => void): void;
}

const WAITING_AFTER_MS = 700;
/** A dropped socket loses messages. Python ignores an id that it has already answered. */
const RESEND_EVERY_MS = 5000;

/**
 * The only code that touches the model. Snapshots come in as signals; requests go out one at a time,
 * and a newer one replaces a waiting one of its kind, so that dragging a slider builds no queue.
 */
export class Bridge<Snapshots> {
  /** Tags this view's requests, so that it can tell their echoes from other people's changes. */
  readonly viewId = Math.random().toString(36).slice(2);
  readonly connection = signal<Connection>("live");
  /** Why Python refused the latest request. */
  readonly refusal = signal<string | null>(null);
  /** Why controls that need Python cannot act, or null when they can. */
  readonly offlineReason = computed(
    () =>
      ({
        live: null,
        waiting: null,
        lost: "The kernel has gone. Run the cell again to change this.",
        saved: "A saved page has no Python to compute this.",
      })[this.connection.value],
  );

  readonly #model: Model;
  readonly #owner: Owner;
  readonly #signals = new Map<string, ReadonlySignal<unknown>>();
  readonly #queue = new Map<string, Request>();
  #inFlight: Request | null = null;
  #timer = 0;
  #sent = 0;

  constructor(model: Model, owner: Owner) {
    this.#model = model;
    this.#owner = owner;
    if (!model.send) this.connection.value = "saved";
    this.#listen("change:_receipts", () => this.#acknowledge());
    // ipywidgets raises this when the kernel restarts or dies.
    this.#listen("comm_live_update", () => this.#disconnect());
    owner.onDispose(() => clearTimeout(this.#timer));
  }

  /** A snapshot trait as a signal. It is decoded once a change, and only if something reads it. */
  watch<Name extends keyof (Snapshots & CommonSnapshots) & string>(
    name: Name,
  ): ReadonlySignal<(Snapshots & CommonSnapshots)[Name] | null> {
    if (!this.#signals.has(name)) {
      const raw = signal(this.#model.get(name));
      this.#listen(`change:${name}`, () => {
        raw.value = this.#model.get(name);
      });
      this.#signals.set(
        name,
        computed(() => decode(raw.value)),
      );
    }
    return this.#signals.get(name) as ReadonlySignal<never>;
  }

  /**
   * Ask Python for something. Resolves once the effects of this request, or of one that replaced it,
   * have begun to arrive; at once if there is no kernel.
   */
  request(
    type: string,
    fields: object = {},
    { buffers = [] as ArrayBuffer[], kind = type } = {},
  ): Promise<void> {
    if (this.offlineReason.peek()) return Promise.resolve();
    return new Promise((resolve) => {
      const content = { ...fields, type, id: `${this.viewId}-${this.#sent++}` };
      const done = [...(this.#queue.get(kind)?.done ?? []), resolve];
      this.#queue.delete(kind);
      this.#queue.set(kind, { content, buffers, done });
      this.#sendNext();
    });
  }

  #sendNext(): void {
    const [next] = this.#queue;
    if (this.#inFlight || !next) return;
    this.#queue.delete(next[0]);
    const request = next[1];
    this.#inFlight = request;
    const send = () => this.#model.send?.(request.content, undefined, request.buffers);
    const resend = () => {
      send();
      this.#timer = window.setTimeout(resend, RESEND_EVERY_MS);
    };
    this.#timer = window.setTimeout(() => {
      this.connection.value = "waiting";
      this.#timer = window.setTimeout(resend, RESEND_EVERY_MS);
    }, WAITING_AFTER_MS);
    send();
  }

  #acknowledge(): void {
    const receipts = this.#model.get("_receipts") as Record<string, string | null> | null;
    const request = this.#inFlight;
    if (!request || !receipts || !(request.content.id in receipts)) return;
    clearTimeout(this.#timer);
    this.#inFlight = null;
    this.connection.value = "live";
    const refusal = receipts[request.content.id];
    // Requests that the widget makes by itself must not wipe a message that is being read.
    if (refusal || !["step", "hover"].includes(request.content.type)) this.refusal.value = refusal;
    for (const resolve of request.done) resolve();
    this.#sendNext();
  }

  #disconnect(): void {
    clearTimeout(this.#timer);
    this.connection.value = "lost";
    for (const request of [this.#inFlight, ...this.#queue.values()]) {
      for (const resolve of request?.done ?? []) resolve();
    }
    this.#inFlight = null;
    this.#queue.clear();
  }

  #listen(event: string, callback: () => void): void {
    this.#model.on(event, callback);
    this.#owner.onDispose(() => this.#model.off(event, callback));
  }
}

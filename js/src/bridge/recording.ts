import { computed, signal } from "@preact/signals";
import type { Packed } from "./decode";

/** A request's type and fields, as Python would get them. */
export type Asked = { type: string } & Record<string, unknown>;

interface State {
  changes: Record<string, number>;
  next: [Asked, State][];
}

/** As `_widgets/recording.py` writes it. Numbers stand for snapshots in the lesson's archive. */
export interface Recording {
  app: string;
  controls: string[];
  start: Record<string, unknown>;
  first: State;
  selections: [Asked, number][];
  cases: [Asked, string, Recording][];
}

export interface Archive {
  texts: string[];
  bytes: Uint8Array;
}

/** By control, the key of the request that last moved it. */
type Choices = Record<string, string | undefined>;

const settingsOf = (asked: Asked) => Object.entries((asked.values ?? {}) as Record<string, unknown>);
const controlOf = (asked: Asked) => settingsOf(asked)[0]?.[0] ?? asked.type;

/** A menu sends its numbers as text, so values are compared as text. */
function keyOf(asked: Asked): string {
  const fields = asked.type === "set" ? settingsOf(asked) : Object.entries(asked);
  return fields.map(String).sort().join("\n");
}

const findIn = <Entry extends [Asked, ...unknown[]]>(entries: Entry[], key: string | undefined) =>
  entries.find(([asked]) => keyOf(asked) === key);

/** Stands in for Python in a scene of a saved lesson, and answers each request that Python answered then. */
export class RecordedModel {
  readonly recorded = this;
  /** The case that is open in this scene's place. */
  readonly opened = signal<{ title: string; model: RecordedModel } | null>(null);
  readonly #history = signal<Choices[]>([{}]);
  readonly #path = computed(() => this.#follow(this.#history.value.at(-1) ?? {}));
  readonly #listeners = new Map<string, Set<() => void>>();
  #shown: Record<string, number>;
  #gesture: unknown = null;

  constructor(
    private readonly recording: Recording,
    private readonly archive: Archive,
  ) {
    this.#shown = recording.first.changes;
  }

  get(name: string): Packed | string | undefined {
    if (name === "_app") return this.recording.app;
    const json = this.archive.texts[this.#shown[name]];
    return json && { json, bytes: this.archive.bytes };
  }

  on(event: string, listener: () => void): void {
    this.#listeners.set(event, (this.#listeners.get(event) ?? new Set()).add(listener));
  }

  off(event: string, listener: () => void): void {
    this.#listeners.get(event)?.delete(listener);
  }

  /** The values that a setting can be given now. */
  valuesOf(name: string): unknown[] {
    const { controls, start } = this.recording;
    const next = this.#path.value.states[controls.indexOf(name)]?.next ?? [];
    const others = next.flatMap(([asked]) => (controlOf(asked) === name ? [settingsOf(asked)[0][1]] : []));
    return name in start ? [start[name], ...others] : others;
  }

  canAnswer(asked: Asked): boolean {
    return this.#answerTo(asked) !== null;
  }

  /** Returns whether there was an answer. */
  answer(asked: Asked): boolean {
    const act = this.#answerTo(asked);
    act?.();
    return act !== null;
  }

  #answerTo(asked: Asked): (() => void) | null {
    const [{ selections, cases }, history, key] = [this.recording, this.#history.value, keyOf(asked)];
    const [selection, opened] = [findIn(selections, key), findIn(cases, key)];
    if (asked.type === "rename") return () => {}; // The page shows a typed name by itself.
    if (asked.type === "undo")
      return history.length > 1 ? () => this.#goTo(history.slice(0, -1), null) : null;
    if (selection) return () => this.#show({ _selection: selection[1] });
    if (opened) {
      return () => {
        this.opened.value = { title: opened[1], model: new RecordedModel(opened[2], this.archive) };
      };
    }
    const choices = this.#choicesAfter(asked);
    if (!choices) return null;
    if (JSON.stringify(choices) === JSON.stringify(this.#path.value.choices)) return () => {};
    const isSameGesture = asked.gesture && asked.gesture === this.#gesture;
    return () => this.#goTo([...(isSameGesture ? history.slice(0, -1) : history), choices], asked.gesture);
  }

  #choicesAfter(asked: Asked): Choices | null {
    const { start } = this.recording;
    const parts = settingsOf(asked).map(([name, value]) => ({ type: "set", values: { [name]: value } }));
    const wanted: Choices = {};
    for (const part of asked.type === "set" ? parts : [asked]) {
      const control = controlOf(part);
      const isStart = control in start && keyOf(part) === String([control, start[control]]);
      wanted[control] = isStart ? undefined : keyOf(part);
    }
    const { choices } = this.#follow({ ...this.#path.value.choices, ...wanted });
    return Object.entries(wanted).every(([control, key]) => choices[control] === key) ? choices : null;
  }

  /** The state before each control, and the last. A choice that a state lacks lapses, as a cap does with its loss. */
  #follow(wanted: Choices): { states: State[]; choices: Choices } {
    const [states, choices] = [[this.recording.first], {} as Choices];
    for (const control of this.recording.controls) {
      const state = states[states.length - 1];
      const next = wanted[control] && findIn(state.next, wanted[control]);
      if (next) choices[control] = wanted[control];
      states.push(next ? next[1] : state);
    }
    return { states, choices };
  }

  #goTo(history: Choices[], gesture: unknown): void {
    const snapshotsNow = () => Object.assign({}, ...this.#path.peek().states.map(({ changes }) => changes));
    const before = snapshotsNow();
    [this.#history.value, this.#gesture] = [history, gesture];
    const after = Object.entries<number>(snapshotsNow());
    this.#show(Object.fromEntries(after.filter(([name, number]) => number !== before[name])));
  }

  #show(changes: Record<string, number>): void {
    this.#shown = { ...this.#shown, ...changes };
    for (const name of Object.keys(changes))
      for (const listener of this.#listeners.get(`change:${name}`) ?? []) listener();
  }
}

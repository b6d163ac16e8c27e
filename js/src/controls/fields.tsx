import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";

interface FieldProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  hint?: string;
  /** Why the field cannot be changed. */
  blockedBy?: string | null | false;
}

export type Choice = readonly [value: string, text: string];

interface SelectProps extends FieldProps<string> {
  choices: readonly Choice[];
  hidesLabel?: boolean;
  /** Why one choice cannot be made. */
  obstacleTo?: (value: string) => string | null;
}

export function Select(props: SelectProps) {
  const index = props.choices.findIndex(([value]) => value === props.value);
  return (
    <label class="cl-field" title={props.blockedBy || props.hint}>
      {!props.hidesLabel && <span>{props.label}</span>}
      <select
        aria-label={props.label}
        value={index < 0 ? undefined : props.value}
        disabled={Boolean(props.blockedBy)}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      >
        {props.choices.map(([value, text]) => (
          <option
            key={value}
            value={value}
            disabled={value !== props.value && Boolean(props.obstacleTo?.(value))}
          >
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface SliderProps extends Omit<FieldProps<number>, "onChange"> {
  max: number;
  text: string;
  onChange: (value: number, gesture: string) => void;
}

/** A token for each gesture, which stays the same while a key repeats. */
export function useGesture() {
  const gesture = useRef({ token: "", isOver: true }).current;
  return {
    token(): string {
      if (gesture.isOver) Object.assign(gesture, { token: String(Math.random()), isOver: false });
      return gesture.token;
    },
    end(): void {
      gesture.isOver = true;
    },
    onKeyDown({ repeat }: KeyboardEvent): void {
      gesture.isOver = !(repeat && gesture.token);
    },
  };
}

/** The events of a range input. One drag, or one held key, is one gesture. */
export function useSliding(onChange: SliderProps["onChange"]) {
  const gesture = useGesture();
  return {
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      onChange(currentTarget.valueAsNumber, gesture.token()),
    onChange: gesture.end,
    onKeyDown: gesture.onKeyDown,
  };
}

export function Slider(props: SliderProps) {
  return (
    <label class="cl-field" title={props.blockedBy || props.hint}>
      <span>{props.label}</span>
      <input
        type="range"
        aria-label={props.label}
        aria-valuetext={props.text}
        max={props.max}
        value={props.value}
        disabled={Boolean(props.blockedBy)}
        {...useSliding(props.onChange)}
      />
      <strong class="cl-reading">{props.text}</strong>
    </label>
  );
}

export function Checkbox(props: FieldProps<boolean>) {
  return (
    <label class="cl-field" title={props.blockedBy || props.hint}>
      <input
        type="checkbox"
        aria-label={props.label}
        checked={props.value}
        disabled={Boolean(props.blockedBy)}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span class="cl-field-name">{props.label}</span>
    </label>
  );
}

interface TextFieldProps extends FieldProps<string> {
  placeholder?: string;
  hidesLabel?: boolean;
  /** Offered under the field. Picking one takes effect at once. */
  suggestions?: string[];
  onType?: (text: string) => void;
  /** Whether typing the same text again counts as a change. */
  takesSame?: boolean;
}

/** Text that takes effect on Enter or on leaving the field. Updates from Python never interrupt typing. */
export function TextField(props: TextFieldProps) {
  const draft = useSignal<string | null>(null);
  const list = useRef(`cl-list-${Math.random()}`).current;
  const commit = () => {
    const text = draft.peek();
    if (text !== null && (props.takesSame || text !== props.value)) props.onChange(text);
    draft.value = null;
  };
  return (
    <label class="cl-field" title={props.blockedBy || props.hint}>
      {!props.hidesLabel && <span>{props.label}</span>}
      <input
        type="text"
        aria-label={props.label}
        placeholder={props.placeholder}
        value={draft.value ?? props.value}
        readOnly={Boolean(props.blockedBy)}
        list={props.suggestions && list}
        onFocus={() => props.onType?.(props.value)}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          props.onType?.(draft.value);
          if (props.suggestions?.includes(draft.value) && !/^(insertText|delete)/.test(event.inputType))
            commit();
        }}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === "Escape") draft.value = null;
          if (key === "Enter") commit();
        }}
      />
      {props.suggestions && (
        <datalist id={list}>
          {props.suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
    </label>
  );
}

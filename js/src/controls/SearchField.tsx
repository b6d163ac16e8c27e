import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";

const PAUSE_MS = 250;

interface SearchFieldProps {
  label: string;
  placeholder: string;
  hint?: string;
  value: string;
  onChange: (text: string) => void;
}

/** Text that takes effect when typing pauses. An answer to earlier text never overwrites newer text. */
export function SearchField({ label, placeholder, hint, value, onChange }: SearchFieldProps) {
  const draft = useSignal<string | null>(null);
  const text = draft.value;
  useEffect(() => {
    if (text === null) return;
    if (text === value) {
      draft.value = null;
      return;
    }
    const timer = setTimeout(() => onChange(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, value]);
  return (
    <label class="cl-field cl-search" title={hint}>
      <input
        type="text"
        aria-label={label}
        placeholder={placeholder}
        value={text ?? value}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
        onKeyDown={({ key }) => {
          if (key === "Escape") draft.value = "";
        }}
      />
    </label>
  );
}

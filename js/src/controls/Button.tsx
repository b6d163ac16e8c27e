import type { ComponentChildren } from "preact";

const ICONS = {
  first: "M4 3v10M13 3.5v9L6.5 8Z",
  previous: "M10.5 3.5 6 8l4.5 4.5",
  play: "M4.5 3v10L13 8Z",
  pause: "M5.5 3v10M10.5 3v10",
  next: "M5.5 3.5 10 8l-4.5 4.5",
  last: "M12 3v10M3 3.5v9L9.5 8Z",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  shuffle: "M13 8a5 5 0 1 1-1.5-3.6M12 1.5v3.3H8.7",
  reset: "M2 8l6-5.5L14 8M4 6.5v7h8v-7",
  pan: "M8 2v12M2 8h12M6.3 3.7 8 2l1.7 1.7M6.3 12.3 8 14l1.7-1.7M3.7 6.3 2 8l1.7 1.7M12.3 6.3 14 8l-1.7 1.7",
  swap: "M3 6h10l-3-3M13 10H3l3 3",
  close: "M4 4l8 8M12 4l-8 8",
};

interface ButtonProps {
  /** The button's name. It is shown, unless an icon or children stand for it. */
  label: string;
  icon?: keyof typeof ICONS;
  children?: ComponentChildren;
  hint?: string;
  /** Why the button cannot act. It keeps focus and says so, rather than going dead. */
  blockedBy?: string | null | false;
  pressed?: boolean;
  expanded?: boolean;
  class?: string;
  /** Ignores the second click of a double one, which would come after what it was about has changed. */
  actsOnce?: boolean;
  onClick: (event: MouseEvent) => void;
}

export function Button({ label, icon, children, hint, blockedBy, pressed, expanded, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`cl-button ${icon ? "cl-icon" : ""} ${rest.class ?? ""}`}
      aria-label={icon ? label : undefined}
      aria-disabled={blockedBy ? true : undefined}
      aria-pressed={pressed}
      aria-expanded={expanded}
      title={blockedBy || hint || (icon ? label : undefined)}
      onClick={(event) => blockedBy || (rest.actsOnce && event.detail > 1) || rest.onClick(event)}
    >
      {icon ? (
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      ) : (
        (children ?? label)
      )}
    </button>
  );
}

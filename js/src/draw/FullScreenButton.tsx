import { useRef } from "preact/hooks";
import { usePage } from "./page";

const GROW = "M9.5 2.5h4v4M13.5 2.5 9 7M6.5 13.5h-4v-4M2.5 13.5 7 9";
const SHRINK = "M13 7H9V3M9 7l4.5-4.5M3 9h4v4M7 9l-4.5 4.5";

interface FullScreenProps {
  subject: string;
  /** Selects the part around the button that is to fill the screen. */
  part: string;
}

export function FullScreenButton({ subject, part }: FullScreenProps) {
  const page = usePage();
  const button = useRef<HTMLButtonElement>(null);
  const findPart = () => button.current?.closest(part) as HTMLElement;
  const isFull = page.fullScreen.isFilledBy(findPart());
  const label = isFull ? "Leave the full screen" : `Fill the screen with ${subject}`;
  return (
    <button
      ref={button}
      type="button"
      class="cl-button cl-icon cl-quiet"
      aria-label={label}
      title={label}
      onClick={() => page.fullScreen.toggle(findPart())}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={isFull ? SHRINK : GROW} />
      </svg>
    </button>
  );
}

import { signal } from "@preact/signals";

const FILLED = "data-fills-screen";

/**
 * The parts of a view that fill the screen.
 *
 * The first part asks the browser for the screen. One inside it only covers it, as a popover, since the
 * browser ends every level of full screen when the innermost leaves the page. Where a host forbids the full
 * screen, as VS Code does, the first part too covers the host's frame.
 */
export class FullScreen {
  readonly #parts = signal<HTMLElement[]>([]);

  constructor(
    private readonly root: HTMLElement,
    ends: AbortSignal,
  ) {
    const leaveAll = () => {
      if (!document.fullscreenElement) for (const part of this.#parts.peek()) this.#leave(part);
    };
    const leaveInnermost = (event: KeyboardEvent) => {
      const part = this.#parts.peek().at(-1);
      if (event.key !== "Escape" || !part?.popover || part.querySelector(`[${FILLED}]`)) return;
      event.stopPropagation();
      this.#leave(part);
    };
    document.addEventListener("fullscreenchange", leaveAll, { signal: ends });
    document.addEventListener("keydown", leaveInnermost, { signal: ends, capture: true });
  }

  isFilledBy(part: HTMLElement): boolean {
    return this.#parts.value.includes(part);
  }

  async toggle(part: HTMLElement): Promise<void> {
    if (this.#parts.peek().includes(part))
      return part.popover ? this.#leave(part) : document.exitFullscreen();
    // The output keeps its room meanwhile, or the notebook would scroll and might take the cell off the page.
    if (part === this.root) part.parentElement?.style.setProperty("min-height", `${part.offsetHeight}px`);
    else if (!this.#parts.peek().length)
      this.root.style.setProperty("min-height", `${this.root.offsetHeight}px`);
    if (document.fullscreenEnabled && !document.fullscreenElement) await part.requestFullscreen();
    else {
      part.popover = "manual";
      part.showPopover();
    }
    part.toggleAttribute(FILLED, true);
    this.#parts.value = [...this.#parts.peek(), part];
  }

  #leave(part: HTMLElement): void {
    part.popover = null;
    part.removeAttribute(FILLED);
    this.#parts.value = this.#parts.peek().filter((other) => other !== part && other.isConnected);
    if (!this.#parts.peek().length)
      for (const holder of [this.root, this.root.parentElement]) holder?.style.removeProperty("min-height");
  }
}

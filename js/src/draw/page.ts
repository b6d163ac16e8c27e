import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Figure } from "./figure";

/** What one view knows of the page around it, and what it must undo when it is removed. */
export class Page {
  readonly isDark = signal(false);
  readonly isVisible = signal(false);
  readonly #deviceRatio = signal(window.devicePixelRatio);
  readonly pixelRatio = computed(() => this.#deviceRatio.value * this.magnification.value);
  /** The part of this view that fills the screen, if any does. */
  readonly fullScreen = signal<Element | null>(null);
  /** The plots on show, for export. */
  readonly figures = signal<{ name: string; label: string; figure: () => Figure }[]>([]);
  readonly #cleanups: (() => void)[] = [];

  /** `magnification` is how much a lesson enlarges this view, whose canvases then need more pixels. */
  constructor(
    readonly root: HTMLElement,
    private readonly magnification: ReadonlySignal<number> = signal(1),
  ) {
    const systemTheme = matchMedia("(prefers-color-scheme: dark)");
    const readTheme = () => {
      this.isDark.value = hostIsDark() ?? systemTheme.matches;
      root.dataset.theme = this.isDark.peek() ? "dark" : "light";
    };
    readTheme();
    const themes = new MutationObserver(readTheme);
    themes.observe(document.body, { attributes: true });

    const visibility = new IntersectionObserver((entries) => {
      this.isVisible.value = entries[entries.length - 1].isIntersecting;
    });
    visibility.observe(root);

    const listeners = new AbortController();
    const readRatio = () => {
      this.#deviceRatio.value = window.devicePixelRatio;
    };
    const readFullScreen = () => {
      const { fullscreenElement } = root.getRootNode() as Document;
      this.fullScreen.value = root.contains(fullscreenElement) ? fullscreenElement : null;
      if (!fullscreenElement) root.parentElement?.style.removeProperty("min-height");
    };
    document.addEventListener("fullscreenchange", readFullScreen, { signal: listeners.signal });
    systemTheme.addEventListener("change", readTheme, { signal: listeners.signal });
    window.addEventListener("resize", readRatio, { signal: listeners.signal });
    this.onDispose(() => {
      themes.disconnect();
      visibility.disconnect();
      listeners.abort();
    });
  }

  get prefersStill(): boolean {
    return matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  toggleFullScreen(part: HTMLElement): void {
    if (this.fullScreen.peek() === part) {
      void document.exitFullscreen();
      return;
    }
    // The output keeps its room meanwhile, or the notebook would scroll and might take the cell off the page.
    if (!document.fullscreenElement)
      this.root.parentElement?.style.setProperty("min-height", `${this.root.offsetHeight}px`);
    void part.requestFullscreen();
  }

  /** An effect that ends with the view. */
  effect(run: () => void): void {
    this.onDispose(effect(run));
  }

  onDispose(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  dispose(): void {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
  }
}

// Notebook hosts have themes of their own, which prefers-color-scheme does not follow.
function hostIsDark(): boolean | null {
  const { jpThemeLight, vscodeThemeKind, theme } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "false";
  if (vscodeThemeKind) return !vscodeThemeKind.includes("light");
  return theme ? theme === "dark" : null;
}

export const PageContext = createContext<Page>(undefined as never);

export const usePage = (): Page => useContext(PageContext);

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Figure } from "./figure";
import { FullScreen } from "./fullScreen";

/** What one view knows of the page around it, and what it must undo when it is removed. */
export class Page {
  readonly isDark = signal(false);
  readonly isVisible = signal(false);
  readonly #deviceRatio = signal(window.devicePixelRatio);
  readonly pixelRatio = computed(() => this.#deviceRatio.value * this.magnification.value);
  readonly fullScreen: FullScreen;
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
      // The host's theme picks the paper only if the host names none. VS Code names white in every theme.
      const guess = hostIsDark() ?? systemTheme.matches;
      root.dataset.theme = guess ? "dark" : "light";
      this.isDark.value = isDarkColor(getComputedStyle(root).backgroundColor) ?? guess;
      root.dataset.theme = this.isDark.peek() ? "dark" : "light";
    };
    readTheme();
    const themes = new MutationObserver(readTheme);
    themes.observe(document.body, { attributes: true });

    const visibility = new IntersectionObserver((entries) => {
      this.isVisible.value = entries[entries.length - 1].isIntersecting;
      if (this.isVisible.peek()) readTheme(); // A view that is not yet in the page has no colours.
    });
    visibility.observe(root);

    const listeners = new AbortController();
    const readRatio = () => {
      this.#deviceRatio.value = window.devicePixelRatio;
    };
    this.fullScreen = new FullScreen(root, listeners.signal);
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

/** Null for no colour. A canvas reads any of the forms in which CSS may give one. */
function isDarkColor(color: string): boolean | null {
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = color || "transparent";
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return alpha ? 0.2126 * red + 0.7152 * green + 0.0722 * blue < 128 : null;
}

export const PageContext = createContext<Page>(undefined as never);

export const usePage = (): Page => useContext(PageContext);

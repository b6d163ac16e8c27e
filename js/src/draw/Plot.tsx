import { effect, type Signal } from "@preact/signals";
import { type ComponentChildren, type HTMLAttributes, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "../compute/viewport";
import { FullScreenButton } from "./FullScreenButton";
import type { Figure, LegendEntry, Margin } from "./figure";
import { usePage } from "./page";
import type { Paint } from "./pen";

export const AXES_MARGIN: Margin = { top: 4, right: 10, bottom: 34, left: 52 };

interface PlotProps {
  /** The `data-panel` hook, and the name under which the plot is exported. */
  name: string;
  title: string;
  /** What the Export sheet calls it, if not by its title. */
  savedAs?: string;
  note?: string;
  /** The data area's size. The plot measures it; it is zero while the cell is off screen. */
  size: Signal<Size>;
  margin?: Margin;
  /** Canvases under the SVG, bottom first. Keep the array's identity from one render to the next. */
  layers?: Paint[];
  /** SVG in the data area's pixels: axes, labels and handles. */
  children?: ComponentChildren;
  /** HTML over the data area, such as a tooltip. */
  overlay?: ComponentChildren;
  tools?: ComponentChildren;
  footer?: ComponentChildren;
  /** Stands in the middle, when there is nothing to draw. */
  message?: string | null;
  /** Fades a picture of older settings. */
  isStale?: boolean;
  legend?: () => LegendEntry[];
  /** What to export in place of the picture on screen, if that lacks room for something. */
  enlarged?: () => (Pick<Figure, "size" | "margin" | "layers"> & { children: ComponentChildren }) | null;
  /** How to use the plot by pointer and keys. With it, the data area takes focus. */
  help?: string;
  events?: HTMLAttributes<HTMLDivElement>;
}

/** The frame of every plot: a title, canvas layers for marks, and SVG above them. */
export function Plot(props: PlotProps) {
  const { name, title, note, size, margin = AXES_MARGIN, layers = [] } = props;
  const page = usePage();
  const area = useMeasured(size);
  const svg = useRef<SVGSVGElement>(null);

  const figure = (): Figure => {
    const legend = props.legend?.() ?? [];
    const onScreen = {
      title,
      note,
      size: size.peek(),
      margin,
      layers,
      svg: svg.current as SVGSVGElement,
      legend,
    };
    const enlarged = props.enlarged?.();
    if (!enlarged) return onScreen;
    // Styles are read off the page, so it is drawn there, out of sight, for as long as the export takes.
    const hidden = onScreen.svg.cloneNode() as SVGSVGElement;
    hidden.style.display = "none";
    onScreen.svg.after(hidden);
    render(enlarged.children, hidden);
    queueMicrotask(() => {
      render(null, hidden);
      hidden.remove();
    });
    return { ...onScreen, ...enlarged, svg: hidden };
  };
  const latest = useRef({ label: title, figure });
  latest.current = { label: props.savedAs ?? title, figure };
  useLayoutEffect(() => {
    const entry = { name, label: latest.current.label, figure: () => latest.current.figure() };
    page.figures.value = [...page.figures.peek(), entry];
    return () => {
      page.figures.value = page.figures.peek().filter((other) => other !== entry);
    };
  }, [page, name]);

  const inset = `${margin.top}px ${margin.right}px ${margin.bottom}px ${margin.left}px`;
  const focus = props.help && {
    tabIndex: 0,
    role: "group" as const,
    "aria-label": `${title}. ${props.help}`,
  };
  return (
    <div class="cl-plot" data-panel={name} data-stale={props.isStale ? "" : undefined}>
      <div class="cl-plot-head">
        <span class="cl-title" title={props.help}>
          {title}
        </span>
        <span class="cl-note" title={note}>
          {note}
        </span>
        {props.tools}
        <FullScreenButton subject={`the ${name} plot`} part=".cl-plot" />
      </div>
      <div class="cl-plot-body">
        <div class="cl-area" ref={area} style={{ inset }} {...focus} {...props.events}>
          {layers.map((paint, index) => (
            <Layer key={index} paint={paint} size={size} />
          ))}
          <svg ref={svg} role="none">
            {size.value.width > 0 && size.value.height > 0 && props.children}
          </svg>
          {props.message && <p class="cl-message">{props.message}</p>}
          {props.overlay}
        </div>
      </div>
      {props.footer}
    </div>
  );
}

/** A ref for an element, whose size is then kept in a signal. */
export function useMeasured(size: Signal<Size>) {
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const [width, height] = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      if (width !== size.peek().width || height !== size.peek().height) size.value = { width, height };
    });
    observer.observe(area.current as Element);
    return () => observer.disconnect();
  }, [size]);
  return area;
}

export function Layer({ paint, size }: { paint: Paint; size: Signal<Size> }) {
  const page = usePage();
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () =>
      effect(() => {
        const pen = canvas.current?.getContext("2d");
        const { width, height } = size.value;
        if (!pen || !width || !height) return;
        const ratio = page.pixelRatio.value;
        // Assigning a size also clears the canvas and resets the pen.
        Object.assign(pen.canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
        Object.assign(pen.canvas.style, { width: `${width}px`, height: `${height}px` });
        Object.assign(pen, { lineJoin: "round", imageSmoothingEnabled: false });
        pen.scale(ratio, ratio);
        paint(pen, size.value);
      }),
    [paint, size, page],
  );
  return <canvas ref={canvas} />;
}

/** SVG that is cut off at the edge of the data area, as the content of any nested svg is. */
export function Clipped({ size, children }: { size: Size; children: ComponentChildren }) {
  return (
    <svg role="none" width={size.width} height={size.height}>
      {children}
    </svg>
  );
}

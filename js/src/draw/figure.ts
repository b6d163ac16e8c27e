import type { Size } from "../compute/viewport";
import { type Paint, SvgPen, svgElement } from "./pen";

export type Margin = Record<"top" | "right" | "bottom" | "left", number>;

export interface LegendEntry {
  color: string;
  text: string;
}

/** A plot as it is on screen, for export. */
export interface Figure {
  title: string;
  note?: string;
  size: Size;
  margin: Margin;
  layers: Paint[];
  svg: SVGSVGElement;
  legend: LegendEntry[];
}

const [PADDING, TITLE_HEIGHT, LEGEND_LINE, LETTER_WIDTH] = [10, 26, 17, 6.4];
const PNG_SCALE = 3;
const COPIED_STYLES = [
  ...["fill", "fill-opacity", "opacity", "paint-order", "font-size", "font-weight", "text-anchor"],
  ...["stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linejoin"],
];

/** A standalone SVG with the plot's title, marks, axes and legend. */
export function figureToSvg({ title, note, size, margin, layers, svg, legend }: Figure): SVGElement {
  const { color, backgroundColor, fontFamily } = getComputedStyle(svg.closest(".clusterlab") as Element);
  const width = 2 * PADDING + margin.left + size.width + margin.right;
  const [left, top] = [PADDING + margin.left, PADDING + TITLE_HEIGHT + margin.top];

  const heading = svgElement("text", { x: PADDING, y: PADDING + 12 });
  heading.append(
    svgElement("tspan", { "font-size": 13, "font-weight": 600 }, title),
    svgElement("tspan", { dx: 8 }, note),
  );
  const marks = svgElement("svg", { x: left, y: top, ...size, "stroke-linejoin": "round" });
  for (const paint of layers) paint(new SvgPen(marks), size);
  const axes = svgElement("g", { transform: `translate(${left} ${top})` });
  axes.append(...[...svg.children].flatMap(withStylesInlined));
  const key = drawLegend(legend, top + size.height + margin.bottom, width);

  const height = key.bottom + PADDING;
  const text = { fill: color, "font-family": fontFamily, "font-size": 11 };
  const root = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...text });
  root.append(
    svgElement("rect", { width, height, fill: backgroundColor }),
    heading,
    marks,
    axes,
    ...key.elements,
  );
  return root;
}

function withStylesInlined(original: Element): Node[] {
  if (original.classList.contains("cl-screen-only")) return [];
  const copy = original.cloneNode() as Element;
  const style = getComputedStyle(original);
  for (const name of ["class", "style", "tabindex", "role"]) copy.removeAttribute(name);
  for (const name of COPIED_STYLES) copy.setAttribute(name, style.getPropertyValue(name));
  for (const child of original.childNodes) {
    copy.append(...(child instanceof Element ? withStylesInlined(child) : [child.cloneNode()]));
  }
  return [copy];
}

function drawLegend(legend: LegendEntry[], top: number, width: number) {
  const elements: SVGElement[] = [];
  let [x, bottom] = [width, top];
  for (const { color, text } of legend) {
    const length = 24 + text.length * LETTER_WIDTH;
    if (x + length > width - PADDING) [x, bottom] = [PADDING, bottom + LEGEND_LINE];
    elements.push(svgElement("circle", { cx: x + 4, cy: bottom - 8, r: 4, fill: color }));
    elements.push(svgElement("text", { x: x + 12, y: bottom - 4 }, text));
    x += length;
  }
  return { elements, bottom };
}

export async function downloadFigure(figure: Figure, name: string, type: "svg" | "png"): Promise<void> {
  // XML has no way to write most control characters, which a cell's text may hold.
  const markup = new XMLSerializer().serializeToString(figureToSvg(figure)).replace(/\p{Cc}/gu, " ");
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`;
  if (type === "png") {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  Object.assign(document.createElement("a"), { href, download: `${name}.${type}` }).click();
}

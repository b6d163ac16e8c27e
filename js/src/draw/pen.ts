import type { Size } from "../compute/viewport";

/** The part of a canvas context that painters may use, so that an `SvgPen` can stand in for it. */
export interface Pen {
  fillStyle: CanvasRenderingContext2D["fillStyle"];
  strokeStyle: CanvasRenderingContext2D["strokeStyle"];
  lineWidth: number;
  globalAlpha: number;
  beginPath(): void;
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  rect(x: number, y: number, width: number, height: number): void;
  arc(x: number, y: number, radius: number, start: number, end: number): void;
  fill(): void;
  stroke(): void;
  drawImage(image: HTMLCanvasElement, x: number, y: number, width: number, height: number): void;
}

/** Paints a layer in CSS pixels. It is run again whenever a signal that it read changes. */
export type Paint = (pen: Pen, size: Size) => void;

export function circle(pen: Pen, x: number, y: number, radius: number): void {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

export function polyline(pen: Pen, points: number[][]): void {
  for (const [x, y] of points.slice(0, 1)) pen.moveTo(x, y);
  for (const [x, y] of points.slice(1)) pen.lineTo(x, y);
}

export function svgElement(tag: string, attributes: Record<string, string | number>, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

const round = (value: number) => Math.round(value * 100) / 100;

/** Records what a painter draws as SVG elements. Its arcs are whole circles. */
export class SvgPen implements Pen {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  globalAlpha = 1;
  #path = "";

  constructor(readonly parent: SVGElement) {}

  beginPath(): void {
    this.#path = "";
  }

  moveTo(x: number, y: number): void {
    this.#path += `M${round(x)} ${round(y)}`;
  }

  lineTo(x: number, y: number): void {
    this.#path += `L${round(x)} ${round(y)}`;
  }

  rect(x: number, y: number, width: number, height: number): void {
    this.moveTo(x, y);
    this.#path += `h${round(width)}v${round(height)}h${-round(width)}Z`;
  }

  arc(_x: number, _y: number, radius: number): void {
    const half = (sign: number) => `a${round(radius)} ${round(radius)} 0 1 0 ${sign * 2 * round(radius)} 0`;
    this.#path += half(-1) + half(1);
  }

  fill(): void {
    this.#add({ fill: this.fillStyle });
  }

  stroke(): void {
    this.#add({ fill: "none", stroke: this.strokeStyle, "stroke-width": this.lineWidth });
  }

  drawImage(image: HTMLCanvasElement, x: number, y: number, width: number, height: number): void {
    this.parent.append(svgElement("image", { x, y, width, height, href: image.toDataURL() }));
  }

  #add(style: Record<string, string | number>): void {
    if (this.#path)
      this.parent.append(svgElement("path", { d: this.#path, opacity: this.globalAlpha, ...style }));
  }
}

import type { ReadonlySignal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import type { Point } from "../compute/polygon";
import type { Drag } from "../draw/gestures";
import type { Paint } from "../draw/pen";
import type { PanelProps } from "./explorer";

export type ScatterLayers = Record<"cells" | "points" | "trails", Paint>;

/** A hands-on tool: a row of controls, and whichever parts of the explorer it takes over. */
export interface Tool {
  Controls: FunctionComponent;
  /** By panel, what stands in for it, or null to hide one that would contradict the tool. */
  replaces?: Record<string, FunctionComponent | null>;

  /** Canvases that replace the scatter's own, and SVG above them. */
  layers?(own: ScatterLayers): Partial<ScatterLayers>;
  Overlay?: FunctionComponent;
  /** Hides the run's centres and legend. */
  hidesRun?: ReadonlySignal<boolean>;
  /** Hides the centres alone. */
  hidesCenters?: boolean;

  help?: string;
  /** A drag that replaces the lasso. */
  grab?(start: Point, down: PointerEvent): Drag | undefined;
  hover?(point: Point | null): void;
  /** Takes a clicked row, which would otherwise be selected. */
  pick?(row: number): void;
  keys?: Record<string, (event: KeyboardEvent) => void>;
}

export interface ToolProps extends PanelProps {
  tool: Tool | null;
}

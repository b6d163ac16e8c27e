import { format } from "d3-format";
import { scaleLinear, scaleLog } from "d3-scale";
import type { Axis } from "../bridge/contract";
import { formatBrief, shorten } from "../compute/format";
import { HISTOGRAM_TOP } from "../compute/strip";
import type { Viewport } from "../compute/viewport";

interface AxisProps {
  /** The values at the two ends: left to right, or bottom to top. */
  domain: [number, number];
  length: number;
  label: string;
  /** Values outside these get no tick. */
  within?: [number, number];
  isLog?: boolean;
  /** On a transformed column: the places in the domain at which to mark which values, the roundest first. */
  marks?: [place: number, value: number][];
}

const LETTER_WIDTH = 6.2;
/** From here on a tick is written as 10k, or it would run into the left axis's label. */
const LONG_NUMBER = 1e4;

function logTicksOf({ domain, length }: AxisProps, spacing: number) {
  const scale = scaleLog(domain, [0, length]);
  const decades = Math.log10(domain[1] / domain[0]);
  const leads = decades < 1 ? "12357" : decades < 2 ? "125" : decades < 3 ? "13" : "1";
  const values = scale.ticks(20).filter((value) => leads.includes(value.toExponential()[0]));
  const every = Math.ceil((0.5 * values.length * spacing) / length);
  return values
    .filter((_, index) => index % every === 0)
    .map((value) => ({ at: scale(value), text: formatBrief(value) }));
}

function markedTicksOf({ domain, length, marks = [] }: AxisProps, spacing: number) {
  const scale = scaleLinear(domain, [0, length]);
  const ticks: { at: number; text: string }[] = [];
  for (const [place, value] of marks) {
    const at = scale(place);
    const hasRoom = at >= 0 && at <= length && ticks.every((tick) => Math.abs(tick.at - at) > 0.7 * spacing);
    if (hasRoom) ticks.push({ at, text: format(Math.abs(value) >= LONG_NUMBER ? "~s" : ",~g")(value) });
  }
  return ticks;
}

function ticksOf(props: AxisProps, spacing: number) {
  if (props.marks) return markedTicksOf(props, spacing);
  if (props.isLog) return logTicksOf(props, spacing);
  const { domain, length, within } = props;
  const scale = scaleLinear(domain, [0, length]);
  const size = Math.max(...domain.map(Math.abs));
  const isExtreme = size >= LONG_NUMBER || size < 1e-3;
  // Ticks that share a large offset, as timestamps do, need all their digits and so more room.
  const digits = Math.ceil(Math.log10(size / Math.abs(domain[1] - domain[0]))) + 3;
  const count = Math.max(2, length / (spacing * (digits > 6 ? 1.6 : 1)));
  const write = isExtreme
    ? format(size >= LONG_NUMBER && size < 1e15 ? `.${digits}~s` : `.${digits}~g`)
    : scale.tickFormat(count);
  return scale
    .ticks(count)
    .filter((value) => !within || (value >= within[0] && value <= within[1]))
    .map((value) => ({ at: scale(value), text: value === 0 ? "0" : write(value) }));
}

export function BottomAxis(props: AxisProps & { top: number }) {
  return (
    <g class="cl-axis" transform={`translate(0 ${props.top})`} text-anchor="middle">
      <line x2={props.length} />
      {ticksOf(props, 70).map(({ at, text }) => (
        <g key={text} transform={`translate(${at} 0)`}>
          <line y2={4} />
          <text y={15}>{text}</text>
        </g>
      ))}
      <text class="cl-axis-label" x={props.length / 2} y={29}>
        {shorten(props.label, Math.floor(props.length / LETTER_WIDTH))}
      </text>
    </g>
  );
}

export function LeftAxis(props: AxisProps) {
  const ticks = ticksOf(props, 45);
  // Long numbers stand along the axis, since the margin has no room for them across it.
  const isTurned = ticks.some(({ text }) => text.length > 6);
  return (
    <g class="cl-axis" text-anchor={isTurned ? "middle" : "end"}>
      <line y2={props.length} />
      {ticks.map(({ at, text }, index) => (
        <g key={text} transform={`translate(0 ${props.length - at})`}>
          <line x2={-4} />
          {isTurned ? (
            index % 2 === 0 && <text transform="translate(-9 0) rotate(-90)">{text}</text>
          ) : (
            <text x={-6} y={3.5}>
              {text}
            </text>
          )}
        </g>
      ))}
      <text
        class="cl-axis-label"
        text-anchor="middle"
        transform={`translate(-41 ${props.length / 2}) rotate(-90)`}
      >
        {shorten(props.label, Math.floor(props.length / LETTER_WIDTH))}
      </text>
    </g>
  );
}

interface PlaneAxesProps {
  viewport: Viewport;
  axes: [Axis, Axis];
  /** For a strip over a histogram, whose left axis counts rows. */
  tallestBin?: number;
}

/** Both axes of a scatter, in the data's own units. */
export function PlaneAxes({ viewport, axes, tallestBin }: PlaneAxesProps) {
  const { width, height } = viewport.size;
  const [[left, high], [right, low]] = [viewport.fromPixels([0, 0]), viewport.fromPixels([width, height])];
  const read = ({ offset, factor }: Axis, ...ends: number[]) =>
    ends.map((end) => offset + factor * end) as [number, number];
  const marksOf = (axis: Axis) =>
    axis.ticks?.map(([at, value]): [number, number] => [read(axis, at)[0], value]);
  return (
    <>
      <BottomAxis
        marks={marksOf(axes[0])}
        top={height}
        length={width}
        label={axes[0].label}
        domain={read(axes[0], left, right)}
      />
      <LeftAxis
        length={height}
        label={tallestBin ? "Rows" : axes[1].label}
        domain={tallestBin ? [0, tallestBin / HISTOGRAM_TOP] : read(axes[1], low, high)}
        marks={marksOf(axes[1])}
        within={tallestBin ? [0, tallestBin] : undefined}
      />
    </>
  );
}

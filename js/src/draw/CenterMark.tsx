interface CenterMarkProps {
  x: number;
  y: number;
  color: string;
  number: number;
  scale?: number;
  /** Only the number, with no disc. */
  isBare?: boolean;
}

/** A centre carries its number, so that colour is never the only cue. */
export function CenterMark({ x, y, color, number, scale = 1, isBare }: CenterMarkProps) {
  return (
    <g class="cl-center" data-cluster={number} transform={`translate(${x} ${y}) scale(${scale})`}>
      {!isBare && <circle r={9} stroke={color} />}
      <text y={3.6} font-size={number > 99 ? 8 : 10.5}>
        {number}
      </text>
    </g>
  );
}

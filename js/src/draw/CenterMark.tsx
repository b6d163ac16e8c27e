interface CenterMarkProps {
  x: number;
  y: number;
  color: string;
  number: number;
  scale?: number;
}

/** A centre carries its number, so that colour is never the only cue. */
export function CenterMark({ x, y, color, number, scale = 1 }: CenterMarkProps) {
  return (
    <g class="cl-center" data-cluster={number} transform={`translate(${x} ${y}) scale(${scale})`}>
      <circle r={9} stroke={color} />
      <text y={3.6} font-size={number > 99 ? 8 : 10.5}>
        {number}
      </text>
    </g>
  );
}

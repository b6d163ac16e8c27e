interface CenterMarkProps {
  x: number;
  y: number;
  color: string;
  number: number;
  scale?: number;
  form?: "disc" | "number" | "dot";
}

/** A centre carries its number, so that colour is never the only cue. */
export function CenterMark({ x, y, color, number, scale = 1, form = "disc" }: CenterMarkProps) {
  return (
    <g class="cl-center" data-cluster={number} transform={`translate(${x} ${y}) scale(${scale})`}>
      {form === "disc" && <circle r={9} stroke={color} />}
      {form === "dot" ? (
        <circle class="cl-dot" r={2} />
      ) : (
        <text y={3.6} font-size={number > 99 && form === "disc" ? 8 : 10.5}>
          {number}
        </text>
      )}
    </g>
  );
}

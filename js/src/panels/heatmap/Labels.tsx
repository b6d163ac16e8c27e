import { formatNumber } from "../../compute/format";
import { LINE, RAMP_WIDTH, runsOf, SWATCH_WIDTH } from "../../compute/heatmap";
import { divergingColors } from "../../draw/palette";
import { brief, FONT_SIZE, type HeatmapScene } from "./scene";

const SMALLEST_FONT = 6;

/** The names of the columns, the strips and the bands, and a line between clusters. */
export function Labels({ scene }: { scene: HeatmapScene }) {
  const { heatmap, isByRow, nBands } = scene;
  const { xs, ys, top, tall, names, clusters, strip, selected, isUpright, isNamed } = scene.layout.value;
  const heading = (text: string, x: number, upright: boolean, isChosen = false) => (
    <text
      key={x}
      class={isChosen ? "cl-chosen" : undefined}
      text-anchor={upright ? "start" : "middle"}
      transform={upright ? `translate(${x + 3.5} ${top - 4}) rotate(-90)` : `translate(${x} ${top - 5})`}
    >
      {brief(text)}
    </text>
  );
  const fontSize = Math.min(FONT_SIZE, tall / nBands);
  const runs = runsOf(heatmap.clusters);
  const isTall = ([first, end]: [number, number]) => ys[end] - ys[first] >= FONT_SIZE;
  // Where clusters alternate along the tree, lines would hide the cells.
  const seams = runs.length <= 2 * new Set(heatmap.clusters).size ? runs.slice(1) : [];
  return (
    <g class="cl-heat-labels">
      {heatmap.columns.map(({ label }, at) =>
        heading(label, (xs[at] + xs[at + 1]) / 2, isUpright, scene.isColoredBy(at)),
      )}
      {isByRow && heading("Cluster", clusters.left + clusters.width / 2, true)}
      {heatmap.strip &&
        heading(heatmap.strip.label, strip.left + strip.width / 2, scene.layout.value.isStripUpright)}
      {scene.selected.value && heading("Selected", selected.left + selected.width / 2, true)}
      {seams.map(([first]) => (
        <line key={first} x1={clusters.left} x2={xs.at(-1)} y1={ys[first]} y2={ys[first]} />
      ))}
      {runs.filter(isTall).map(
        ([first, end]) =>
          heatmap.clusters[first] >= 0 && (
            <text
              key={`run ${first}`}
              class="cl-heat-number"
              x={clusters.left + clusters.width / 2}
              y={(ys[first] + ys[end]) / 2 + 3}
            >
              {heatmap.clusters[first]}
            </text>
          ),
      )}
      {isNamed && fontSize >= SMALLEST_FONT && (
        <g font-size={fontSize} text-anchor={isByRow ? "start" : "end"}>
          {scene.names.value.map((name, band) => (
            <text
              key={band}
              x={names.left + (isByRow ? 0 : names.width)}
              y={(ys[band] + ys[band + 1]) / 2 + fontSize / 3}
            >
              {name}
            </text>
          ))}
        </g>
      )}
    </g>
  );
}

/** What the colours mean. It is part of the picture, so that an export has it too. */
export function Key({ scene }: { scene: HeatmapScene }) {
  const { reach, scores } = scene.heatmap;
  const { top, tall, legends } = scene.layout.value;
  const colors = divergingColors(scene.explorer.page.isDark.value);
  const step = RAMP_WIDTH / colors.length;
  const ends = [
    `${scores.some((score) => score < -reach) ? "≤ " : ""}${formatNumber(-reach)}`,
    "0",
    `${scores.some((score) => score > reach) ? "≥ " : ""}${formatNumber(reach)}`,
  ];
  return (
    <g class="cl-heat-labels" transform={`translate(0 ${top + tall + 8})`}>
      {colors.map((color, at) => (
        <rect
          key={at}
          x={at * step}
          width={Math.min(2 * step, RAMP_WIDTH - at * step)}
          height={10}
          fill={color}
        />
      ))}
      {ends.map((text, at) => (
        <text key={text} x={(at * RAMP_WIDTH) / 2} y={21} text-anchor={["start", "middle", "end"][at]}>
          {text}
        </text>
      ))}
      <text x={RAMP_WIDTH + 8} y={9}>
        {scene.keyLabel}
      </text>
      {scene.legends.value.map(({ title, entries }, legend) =>
        legends[legend].map(([left, line], at) => (
          <g key={`${legend} ${at}`} transform={`translate(${left} ${(line + 2) * LINE})`}>
            {at > 0 && <rect width={9} height={9} fill={entries[at - 1].color} />}
            <text x={at > 0 ? SWATCH_WIDTH : 0} y={8.5} font-weight={at > 0 ? undefined : 600}>
              {at > 0 ? entries[at - 1].text : title}
            </text>
          </g>
        )),
      )}
    </g>
  );
}

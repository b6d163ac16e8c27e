import { max } from "d3-array";
import { shorten } from "../../compute/format";
import { categoryColors, shadeColors } from "../../draw/palette";
import type { TreeScene } from "./scene";

const [FONT_SIZE, LETTER_WIDTH, DOT_ROOM] = [9, 6.2, 11];

/** The leaves in view with their names, or none if leaves are not rows or their names are not at hand. */
export function namedLeaves({ explorer, geometry, window }: TreeScene): { leaf: number; name: string }[] {
  const [layout, { from, to }] = [geometry.value?.layout, window.value];
  const names = (explorer.leafNames.value ?? explorer.rowValues.value)?.names;
  if (!layout || explorer.tree.value?.leafOfRow || names?.length !== layout.nLeaves) return [];
  const isInView = (leaf: number) =>
    layout.stems[leaf] > from * layout.nLeaves && layout.stems[leaf] < to * layout.nLeaves;
  return [...layout.order].filter(isInView).map((leaf) => ({ leaf, name: names[leaf] }));
}

/** The margin that names need, once they are cut to a number of letters. */
export function roomForNames(leaves: { name: string }[], letters: number): number {
  // A CJK character is about as wide as two letters.
  const lengths = leaves.map(({ name }) => shorten(name, letters).replace(/[\u2e80-\uffff]/g, "xx").length);
  return Math.ceil(DOT_ROOM + LETTER_WIDTH * (max(lengths) ?? 0));
}

/** Each name, after a dot in its colour if a column colours the rows. */
export function LeafNames({ scene, letters }: { scene: TreeScene; letters: number }) {
  const [geometry, coloring] = [scene.geometry.value, scene.explorer.coloring.value];
  const colors = (coloring?.isContinuous ? shadeColors : categoryColors)(scene.explorer.page.isDark.value);
  return (
    <>
      {namedLeaves(scene).map(({ leaf, name }) => (
        <g key={leaf} transform={`translate(${geometry?.x(geometry.layout.stems[leaf])} 0) rotate(-90)`}>
          {coloring && <circle cx={-5} r={3} fill={colors[coloring.codes[leaf]]} />}
          <text
            class="cl-axis-label"
            style={{ fontSize: FONT_SIZE }}
            text-anchor="end"
            x={coloring ? -DOT_ROOM : -3}
            y={3}
          >
            {shorten(name, letters)}
          </text>
        </g>
      ))}
    </>
  );
}

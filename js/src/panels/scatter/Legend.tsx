import { sum } from "d3-array";
import { NO_CLUSTER } from "../../bridge/decode";
import { formatCount } from "../../compute/format";
import { countLabels } from "../../compute/labels";
import { Button } from "../../controls/Button";
import { Swatch } from "../../controls/Swatch";
import type { LegendEntry } from "../../draw/figure";
import { N_SHADES } from "../../draw/palette";
import type { ScatterScene } from "../../state/scatter";

interface Group {
  label: number;
  name: string;
  size: number | null;
}

function groupsOf(scene: ScatterScene): Group[] {
  const { explorer } = scene;
  const [coloring, preview, trace] = [scene.coloring.value, explorer.cut.preview.value, explorer.trace.value];
  const unlabelled = (name: string, size: number) => (size ? [{ label: NO_CLUSTER, name, size }] : []);
  if (coloring) {
    const levels = coloring.levels.map((name, level) =>
      coloring.isContinuous
        ? { label: level * (N_SHADES - 1), name, size: null }
        : { label: level, name, size: coloring.sizes[level] },
    );
    return [...levels, ...unlabelled("missing", coloring.nMissing)];
  }
  if (preview) return preview.sizes.map((size, label) => ({ label, name: "", size }));
  if (!trace) return [];
  const isAtEnd = explorer.playback.step.value === explorer.playback.last.value;
  const counted = () =>
    explorer.selection.isSampled ? null : countLabels(scene.labels.value, trace.colors.length);
  const sizes = (isAtEnd && trace.sizes) || counted();
  const clusters = trace.colors.map((_, label) => {
    const name = explorer.names.value?.names[label];
    return { label, name: name ? `${label} ${name}` : `Cluster ${label}`, size: sizes?.[label] || null };
  });
  const nNoise = trace.sizes ? (explorer.projection.value?.nRows ?? 0) - sum(trace.sizes) : 0;
  return [...clusters, ...unlabelled("Noise", nNoise)];
}

export function legendOf(scene: ScatterScene): LegendEntry[] {
  const prefix = scene.coloring.value ? `${scene.coloring.value.label}: ` : "";
  return groupsOf(scene).map(({ label, name, size }, index) => ({
    color: scene.colors.value[label],
    text: `${index ? "" : prefix}${name}${size === null ? "" : ` (${formatCount(size)})`}`,
  }));
}

export function Legend({ scene }: { scene: ScatterScene }) {
  const { explorer } = scene;
  const [coloring, colors, groups] = [scene.coloring.value, scene.colors.value, groupsOf(scene)];
  const select = (label: number, adds: boolean) => {
    const labels = scene.labels.peek();
    const hasLabel = (row: number) => labels[row] === label;
    const of = coloring?.space ?? explorer.trace.peek()?.run ?? "";
    explorer.selection.selectWhere(
      hasLabel,
      { kind: coloring ? "category" : "cluster", of, at: label },
      adds,
    );
  };
  const ramp = coloring?.isContinuous ? groups.splice(0, 2) : null;
  return (
    <div class="cl-legend">
      {coloring && <span class="cl-legend-title">{coloring.label}</span>}
      {ramp && (
        <span class="cl-ramp">
          {ramp[0].name}
          <span style={{ background: `linear-gradient(90deg, ${colors.slice(0, N_SHADES)})` }} />
          {ramp[1].name}
        </span>
      )}
      {groups.map(({ label, name, size }) => (
        <Button
          key={label}
          label={name}
          class="cl-quiet"
          hint={`Select the rows of ${name || "this cluster"}; Shift adds`}
          onClick={(event) => select(label, event.shiftKey)}
        >
          <Swatch color={colors[label]} />
          <span class="cl-legend-name">
            {groups.length > 4 && !coloring ? name.replace(/^Cluster /, "") : name}
          </span>
          {size !== null && <span class="cl-note">({formatCount(size)})</span>}
        </Button>
      ))}
    </div>
  );
}

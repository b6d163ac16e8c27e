import { useSignal } from "@preact/signals";
import { sum } from "d3-array";
import { NO_CLUSTER } from "../../bridge/decode";
import { FEW_CLUSTERS } from "../../compute/crowding";
import { formatCount, plural } from "../../compute/format";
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

export function groupsOf(scene: ScatterScene): Group[] {
  const { explorer } = scene;
  const [coloring, preview, trace] = [scene.coloring.value, explorer.cut.preview.value, explorer.trace.value];
  const unlabelled = (name: string, size: number) => (size ? [{ label: NO_CLUSTER, name, size }] : []);
  if (coloring) {
    const levels = coloring.levels.map((name, level) =>
      coloring.isContinuous
        ? { label: level * (N_SHADES - 1), name, size: null }
        : { label: level, name, size: coloring.sizes[level] },
    );
    return [...levels, ...unlabelled(coloring.rest, coloring.nRest)];
  }
  if (preview) {
    const sources = explorer.cut.sources.value;
    return preview.sizes.map((size, label) => {
      const source = sources?.[label];
      const known = source && `${source.isWhole ? "" : "Part of "}${explorer.nameOf(source.cluster)}`;
      return { label, name: known ?? (sources ? "New" : ""), size };
    });
  }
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
  return [...clusters, ...unlabelled(trace.hasFailed ? "Not clustered" : "Noise", nNoise)];
}

export function legendOf(scene: ScatterScene): LegendEntry[] {
  const prefix = scene.coloring.value ? `${scene.coloring.value.label}: ` : "";
  return groupsOf(scene).map(({ label, name, size }, index) => ({
    color: scene.colors.value[label],
    text: `${index ? "" : prefix}${name}${size === null ? "" : ` (${formatCount(size)})`}`,
  }));
}

/** Few groups are listed under the plot. Many fold into one line, which opens the list over it. */
export function Legend({ scene }: { scene: ScatterScene }) {
  const [coloring, colors, groups] = [scene.coloring.value, scene.colors.value, groupsOf(scene)];
  const isOpen = useSignal(false);
  const ramp = coloring?.isContinuous ? groups.splice(0, 2) : null;
  const nLabelled = groups.filter(({ label }) => label !== NO_CLUSTER).length;
  const isFolded = nLabelled > FEW_CLUSTERS;
  // Counts change at every step. With room kept for them, no line wraps and the plot above stays still.
  const minWidth = `${formatCount(scene.view.value?.nRows ?? 0).length + 1}ch`;
  const entry = ({ label, name, size }: Group) => (
    <Button
      key={label}
      label={name}
      class="cl-quiet"
      hint={`Select the rows of ${name || "this cluster"}; Shift adds`}
      blockedBy={scene.pickObstacle || (size === null && "It has no rows at this step.")}
      onClick={(event) => scene.selectLabel(label, event.shiftKey)}
    >
      <Swatch color={colors[label]} />
      <span class="cl-legend-name">
        {groups.length > 4 && !coloring ? name.replace(/^Cluster /, "") : name}
      </span>
      <span class="cl-note" style={{ minWidth }}>
        {size !== null && `(${formatCount(size)})`}
      </span>
    </Button>
  );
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
      {isFolded && (
        <>
          <Button
            label={plural(nLabelled, coloring ? "value" : "cluster")}
            hint="List them"
            class="cl-quiet cl-opens"
            expanded={isOpen.value}
            onClick={() => {
              isOpen.value = !isOpen.value;
            }}
          />
          {isOpen.value && <div class="cl-legend-list">{groups.slice(0, nLabelled).map(entry)}</div>}
          <span class="cl-legend-sizes">
            {groups.slice(0, nLabelled).map(({ label, name, size }) => (
              <span key={label} title={name} style={{ flexGrow: size ?? 0, background: colors[label] }} />
            ))}
          </span>
        </>
      )}
      {groups.slice(isFolded ? nLabelled : 0).map(entry)}
    </div>
  );
}

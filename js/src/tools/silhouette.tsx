import { computed, signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { NO_CLUSTER } from "../bridge/decode";
import { formatNumber, formatScore } from "../compute/format";
import { middleOf } from "../compute/polygon";
import { Swatch } from "../controls/Swatch";
import { polyline } from "../draw/pen";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

const MOST_LINES = 120;
const FIRST_RANK = 0.05;

/** One row's silhouette, built from its mean distances to its own cluster and to the next nearest. */
export function silhouetteTool(explorer: Explorer): Tool {
  const { scatter } = explorer;
  const picked = signal<{ space: string | undefined; row: number } | null>(null);

  const built = computed(() => {
    const parts = explorer.bridge.watch("_silhouette_parts").value;
    const silhouettes = explorer.silhouettes.value;
    if (!silhouettes || parts?.run !== silhouettes.run) return null;
    const { within, nearest, runnerUp } = parts;
    const { labels, values } = silhouettes;
    const members = (cluster: number) => [...labels.keys()].filter((row) => labels[row] === cluster);
    // Until one is picked, a row near a border shows the idea best.
    const ranked = [...labels.keys()]
      .filter((row) => labels[row] !== NO_CLUSTER)
      .sort((a, b) => values[a] - values[b]);
    const row =
      picked.value?.space === silhouettes.space
        ? picked.value.row
        : ranked[Math.floor(FIRST_RANK * ranked.length)];
    const [own, other] = [labels[row], runnerUp[row]];
    return { row, own, other, a: within[row], b: nearest[row], groups: [members(own), members(other)] };
  });

  return {
    help: "Click a row, or press Enter on one, to see its silhouette built.",
    hidesRun: signal(true),
    replaces: { steps: null },
    pick(row) {
      picked.value = { space: explorer.projection.peek()?.space, row };
    },

    layers: () => ({
      cells(pen) {
        if (!built.value || built.value.own === NO_CLUSTER) return;
        const { row, own, other, groups } = built.value;
        pen.lineWidth = 1;
        groups.forEach((rows, side) => {
          const every = Math.ceil(rows.length / MOST_LINES);
          pen.strokeStyle = explorer.colorOf(side ? other : own);
          pen.globalAlpha = rows.length > 40 ? 0.3 : 0.6;
          pen.beginPath();
          for (let at = 0; at < rows.length; at += every)
            polyline(pen, [scatter.pixelOf(row), scatter.pixelOf(rows[at])]);
          pen.stroke();
        });
      },
      trails() {},
    }),

    Overlay() {
      if (!built.value) return null;
      const { row, own, a, b, groups } = built.value;
      const [x, y] = scatter.pixelOf(row);
      const middles = groups.map((rows) => middleOf(rows.map((each) => scatter.pixelOf(each))));
      return (
        <>
          <circle class="cl-ring" cx={x} cy={y} r={7} />
          {own !== NO_CLUSTER &&
            middles.map(([left, top], side) => (
              <text key={side} class="cl-callout cl-large" x={left} y={top} text-anchor="middle">
                {side ? `b = ${formatNumber(b)}` : `a = ${formatNumber(a)}`}
              </text>
            ))}
        </>
      );
    },

    Controls() {
      useEffect(() => explorer.playback.restAt(Number.POSITIVE_INFINITY), []);
      if (!built.value) return <p>Measuring…</p>;
      const { own, other, a, b, groups } = built.value;
      if (own === NO_CLUSTER) return <p>This row is noise, so it has no silhouette. Click another.</p>;
      if (groups[0].length === 1) return <p>This row is alone in its cluster, so its silhouette is 0.</p>;
      const [near, far, larger] = [a, b, Math.max(a, b)].map(formatNumber);
      const isProjected = scatter.view.value?.kind === "projection";
      const units = explorer.bridge.watch("_tool").value?.units;
      const measuredIn = isProjected ? `all ${units ?? "columns"}` : units;
      return (
        <>
          <strong>
            s = (b − a) / max(a, b) = ({far} − {near}) / {larger} ={" "}
            {formatScore((b - a) / Math.max(a, b) || 0)}
          </strong>
          <p class="cl-note">
            Mean distances{measuredIn && ` in ${measuredIn}`}: a to <Swatch color={explorer.colorOf(own)} />{" "}
            its own cluster, b to <Swatch color={explorer.colorOf(other)} /> the next nearest.
          </p>
        </>
      );
    },
  };
}

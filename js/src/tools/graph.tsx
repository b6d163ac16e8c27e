import { format } from "d3-format";
import { formatScore } from "../compute/format";
import { ink } from "../draw/palette";
import { type Pen, polyline } from "../draw/pen";
import type { Explorer } from "../state/explorer";
import type { Tool } from "../state/tool";

/** Rounded down, so that only all reads as 100%. */
const formatShare = (share: number) => format(".1~%")(Math.floor(1000 * share + 1e-3) / 1000);

/** Each row's links to its nearest. Those that join two clusters stand out. */
export function graphTool(explorer: Explorer): Tool {
  const { scatter, bridge } = explorer;
  const links = explorer.inSpace("_links");

  const paintLinks = (pen: Pen, areCut: boolean) => {
    const [pairs, labels] = [links.value?.pairs ?? [], scatter.labels.value];
    pen.strokeStyle = ink(explorer.page.isDark.value);
    [pen.globalAlpha, pen.lineWidth] = areCut ? [0.75, 1.1] : [0.16, 0.7];
    pen.beginPath();
    for (let at = 0; at < pairs.length; at += 2) {
      const ends = [pairs[at], pairs[at + 1]];
      if ((labels[ends[0]] !== labels[ends[1]]) === areCut)
        polyline(
          pen,
          ends.map((row) => scatter.pixelOf(row)),
        );
    }
    pen.stroke();
  };

  return {
    hidesCenters: true,
    layers: () => ({
      cells(pen) {
        paintLinks(pen, false);
        paintLinks(pen, true);
      },
      trails() {},
    }),

    Controls() {
      const score = bridge.watch("_modularity").value;
      const isCurrent = score && !explorer.isOutdated(score.run) && !scatter.coloring.value;
      return (
        <p>
          {links.value &&
            `Each row is linked to its ${links.value.nNeighbors} nearest. Bold links join two colours. `}
          {isCurrent && (
            <>
              {formatShare(score.inside)} of the links' weight is inside clusters, and{" "}
              {formatShare(score.byChance)} would be by chance:{" "}
              <strong>modularity {formatScore(score.inside - score.byChance)}</strong>.
            </>
          )}
        </p>
      );
    },
  };
}

import { formatCount, formatNumber, plural } from "../../compute/format";
import { Transport } from "../../controls/Transport";
import type { LabProps } from "../../state/lab";
import { PathPlot } from "./PathPlot";

const DISTANCES = {
  optimum: { title: "Distance to the optimum", label: "Hausdorff distance" },
  middle: { title: "Farthest centre", label: "Distance from the median" },
  paths: { title: "Distance between paths", label: "Hausdorff distance" },
};

export function DistancePaths({ lab }: LabProps) {
  const paths = lab.paths.value;
  const count = paths?.distance.length ?? 0;
  return (
    <PathPlot
      lab={lab}
      name="distance"
      {...DISTANCES[paths?.measure ?? "optimum"]}
      note={
        paths ? `${count < paths.nPaths ? `${count} of ` : ""}${plural(paths.nPaths, "path")}` : undefined
      }
      series={paths?.distance}
      isLog
      guide={paths?.measure === "optimum" ? "root-n" : null}
      emptyBecause={paths?.measure === "paths" ? "This needs two paths." : "Every distance is 0."}
    />
  );
}

export function CostPaths({ lab }: LabProps) {
  const paths = lab.paths.value;
  const least = paths?.populationCost ?? null;
  return (
    <PathPlot
      lab={lab}
      name="cost"
      title="Least cost"
      note="of each sample"
      label="Mean loss"
      series={paths?.cost}
      isLog={least === null}
      guide={least === null ? null : { level: least, text: `population: ${formatNumber(least)}` }}
      emptyBecause="Every cost is 0."
    />
  );
}

export function GapPaths({ lab }: LabProps) {
  const paths = lab.paths.value;
  return (
    <PathPlot
      lab={lab}
      name="gap"
      title="The uniform law"
      note={paths ? `over ${paths.nCandidates} fixed sets of centres` : undefined}
      label="Largest error in cost"
      series={paths?.gap}
      isLog
      guide="root-n"
      emptyBecause={
        paths?.populationCost === null
          ? "Every set of centres has an infinite population cost."
          : "Every error is 0."
      }
    />
  );
}

export function Sizes({ lab }: LabProps) {
  const [paths, step] = [lab.paths.value, lab.playback.step.value];
  const [size, cost, distance] = [paths?.sizes[step], paths?.cost[0][step], paths?.distance[0][step]];
  const away =
    paths?.measure === "optimum"
      ? `. Its centres are ${formatNumber(distance ?? 0)} from the population's`
      : "";
  return (
    <Transport
      playback={lab.playback}
      caption={size ? `n = ${formatCount(size)}: cost ${formatNumber(cost ?? 0)}${away}` : ""}
      blockedBy={!lab.sample.value && "There is no sample yet."}
    />
  );
}

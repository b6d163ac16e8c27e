import type { Trace, TraceStep } from "../bridge/contract";
import { formatCount, formatNumber, plural } from "./format";
import { centersAt } from "./replay";

/** What the run improves: a cost, which falls, or a likelihood, which rises. */
export const scoreOf = (trace: Trace, { cost }: TraceStep): number | null =>
  cost !== null && trace.isSoft ? -cost : cost;

/** One line on what a step did. */
export function captionOf(trace: Trace, index: number): string {
  const step = trace.steps[index];
  const score = scoreOf(trace, step);
  const cost =
    score === null ? "" : `. ${trace.isSoft ? "Mean log-likelihood" : "Cost"} ${formatNumber(score)}`;
  if (trace.caption) return `${trace.caption}${cost}`;
  const total = `${trace.steps.length}${trace.sizes ? "" : "+"}`;
  const folded = step.skipped ? ` over ${step.skipped + 1} steps` : "";
  const deferred = step.moved && !step.change ? " (recoloured later)" : "";
  return `Step ${index + 1} of ${total}: ${describe(trace, step, index)}${folded}${deferred}${cost}`;
}

function describeSoft(step: TraceStep, index: number): string {
  if (step.kind === "update") return "the Gaussians move and stretch to fit their rows";
  if (index === 0) return "Gaussians start on the clusters of k-means";
  return `rows are weighed again, and ${step.moved ? formatCount(step.moved) : "none"} changed cluster`;
}

function describe(trace: Trace, step: TraceStep, index: number): string {
  if (step.kind === "solve") return `the exact optimum with ${plural(index + 1, "centre")}`;
  const isEnd = trace.sizes && index === trace.steps.length - 1;
  if (isEnd) return trace.converged ? "converged" : "stopped at the iteration limit";
  if (trace.isSoft) return describeSoft(step, index);
  if (step.kind === "seed") {
    const picked = trace.steps.slice(0, index + 1).reduce((count, { skipped }) => count + 1 + skipped, 0);
    // Clusters are numbered by where they end up, and not in the order of their picks.
    const isNew = (cluster: number) => !centersAt(trace, index - 1).some((each) => each.cluster === cluster);
    const fresh = centersAt(trace, index).filter(({ cluster }) => index === 0 || isNew(cluster));
    const which = fresh.length === 1 ? `centre ${fresh[0].cluster}` : plural(fresh.length, "centre");
    return `picked ${which}, with ${trace.colors.length - picked || "none"} left to pick`;
  }
  if (step.kind === "relocate")
    return `${trace.sizes && !trace.converged ? "at the iteration limit," : "stuck, so"} the least useful centres jump`;
  if (step.kind === "update") return "centres move to the middle of their rows";
  if (step.kind === "arrive") return `${plural(step.moved, "row")} arrived, each pulling its nearest centre`;
  if (step.kind === "transfer") return `${plural(step.moved, "row")} moved, and the centres followed`;
  if (index === trace.steps.findIndex(({ kind }) => kind !== "seed")) return "rows join their nearest centre";
  return step.moved ? `${plural(step.moved, "row")} changed cluster` : "no row changed cluster";
}

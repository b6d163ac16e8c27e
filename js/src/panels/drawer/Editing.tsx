import { useSignal } from "@preact/signals";
import { plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { type Choice, Select } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

const PARTS: Choice[] = [
  ["auto", "Auto"],
  ...[2, 3, 4, 5, 6, 7, 8].map((count): Choice => [String(count), `${count} parts`]),
];

interface FormProps extends PanelProps {
  run: string;
  clusters: Choice[];
  /** The clusters that the selection lies in, and then the rest. */
  likely: string[];
  blockedBy: string | null | false;
  close: () => void;
}

/** Splits, merges and makes clusters. A form's fields show only once it is asked for. */
export function Editing({ explorer }: PanelProps) {
  const { bridge, selection } = explorer;
  const open = useSignal<"split" | "merge" | null>(null);
  const [trace, nSelected] = [explorer.trace.value, selection.count.value];
  if (!trace || !explorer.shows("drawer") || bridge.offlineReason.value) return null;

  const clusters = trace.colors.map((_, at): Choice => [String(at), explorer.nameOf(at)]);
  const blockedBy = (!trace.sizes || explorer.cut.pending.value !== null) && "The clusters are changing.";
  const close = () => {
    open.value = null;
  };
  const toggles = (form: "split" | "merge", fewest: number) => ({
    class: "cl-quiet cl-opens",
    expanded: open.value === form,
    blockedBy: clusters.length < fewest && "There are too few clusters for that.",
    onClick: () => {
      open.value = open.value === form ? null : form;
    },
  });
  const Form = open.value === "split" ? SplitForm : MergeForm;
  return (
    <span class="cl-editing">
      <Button label="Split" hint="Cluster one cluster's rows on their own" {...toggles("split", 1)} />
      <Button label="Merge" hint="Join two clusters" {...toggles("merge", 2)} />
      {open.value && clusters.length > 0 && (
        <Form
          key={`${trace.run} ${nSelected}`}
          {...{ explorer, clusters, blockedBy, close }}
          run={trace.run}
          likely={bySelectedRows({ explorer }, clusters.length)}
        />
      )}
      {nSelected > 0 && !open.value && (
        <Button
          label={`Make a cluster of ${plural(nSelected, "row")}`}
          actsOnce
          blockedBy={blockedBy}
          onClick={() => bridge.request("make_cluster", { run: trace.run })}
        />
      )}
    </span>
  );
}

function SplitForm({ explorer, run, clusters, likely, blockedBy, close }: FormProps) {
  const [cluster, parts] = [useSignal(likely[0]), useSignal("auto")];
  const split = async () => {
    const count = parts.value === "auto" ? "auto" : Number(parts.value);
    if (!(await explorer.bridge.request("split", { run, cluster: Number(cluster.value), count }))) close();
  };
  return (
    <>
      <Select label="Cluster to split" hidesLabel choices={clusters} {...bound(cluster)} />
      into
      <Select label="Parts" hidesLabel choices={PARTS} {...bound(parts)} />
      <Button label="Split it" actsOnce blockedBy={blockedBy} onClick={split} />
    </>
  );
}

function MergeForm({ explorer, run, clusters, likely, blockedBy, close }: FormProps) {
  const [first, second] = [useSignal(likely[0]), useSignal(likely[1] ?? likely[0])];
  const merge = async () => {
    const chosen = [Number(first.value), Number(second.value)];
    if (!(await explorer.bridge.request("merge", { run, clusters: chosen }))) close();
  };
  return (
    <>
      <Select label="Cluster to merge" hidesLabel choices={clusters} {...bound(first)} />
      with
      <Select label="Cluster to merge it with" hidesLabel choices={clusters} {...bound(second)} />
      <Button
        label="Merge them"
        actsOnce
        blockedBy={blockedBy || (first.value === second.value && "Choose two different clusters.")}
        onClick={merge}
      />
    </>
  );
}

function bound(choice: { value: string }) {
  const onChange = (value: string) => {
    choice.value = value;
  };
  return { value: choice.value, onChange };
}

function bySelectedRows({ explorer }: PanelProps, count: number): string[] {
  const [mask, labels] = [explorer.selection.mask.peek(), explorer.finalLabels.peek()];
  const selected = new Uint32Array(count);
  if (mask && labels) for (let row = 0; row < mask.length; row++) selected[labels[row]] += mask[row];
  return [...selected.keys()].sort((a, b) => selected[b] - selected[a]).map(String);
}

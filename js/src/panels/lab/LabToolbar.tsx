import type { LabValues } from "../../bridge/lab";
import { Button } from "../../controls/Button";
import { type Choice, Select } from "../../controls/fields";
import { LossFields } from "../../controls/LossFields";
import { Problems, StatusLine } from "../../controls/StatusLine";
import type { LabProps } from "../../state/lab";

const TITLES: Record<string, string> = {
  normal: "Normal",
  uniform: "Uniform",
  exponential: "Exponential",
  mixture: "Mixture of 2",
  "mixture-of-3": "Mixture of 3",
  cauchy: "Cauchy",
  "mixture-2d": "2-D mixture",
  "normal-2d": "Round 2-D normal",
};
const BREAKS: [string, Partial<LabValues>][] = [
  ["Finite cost", { distribution: "cauchy", loss: "squared", n_clusters: 2 }],
  ["Unique optimum", { distribution: "normal-2d", loss: "squared", n_clusters: 2 }],
];
const MOST_CLUSTERS = 10;

export function LabToolbar({ lab }: LabProps) {
  const { settings, bridge } = lab;
  const [values, { presets, own, notes }, paths] = [
    settings.values.value,
    lab.options.value,
    lab.paths.value,
  ];
  const blockedBy = bridge.offlineReason.value;
  const choices = presets.map((name): Choice => [name, TITLES[name] ?? name]);
  const counts = new Set([...Array.from({ length: MOST_CLUSTERS }, (_, k) => k + 1), values.n_clusters]);
  return (
    <>
      <div class="cl-toolbar cl-roomy">
        <Select
          label="Distribution"
          choices={own ? [["own", own], ...choices] : choices}
          value={values.distribution}
          blockedBy={blockedBy}
          onChange={(distribution) => settings.set({ distribution })}
        />
        <Select
          label="Clusters"
          choices={[...counts].map((count): Choice => [String(count), String(count)])}
          value={String(values.n_clusters)}
          blockedBy={blockedBy}
          onChange={(count) => settings.set({ n_clusters: Number(count) })}
        />
        <LossFields values={values} blockedBy={blockedBy} onChange={(changes) => settings.set(changes)} />
        <Button
          label="Reshuffle"
          icon="shuffle"
          hint="Draw other samples"
          blockedBy={blockedBy}
          onClick={() => settings.set({ random_state: values.random_state + 1 })}
        />
        <span class="cl-toolbar-end">
          Break
          {BREAKS.map(([label, changes]) => (
            <Button
              key={label}
              label={label}
              hint="See a case in which this assumption of the theorem fails"
              blockedBy={blockedBy}
              onClick={() => settings.set(changes)}
            />
          ))}
        </span>
      </div>
      <div class="cl-summary cl-method">
        <span>{[paths?.method, ...notes].join(" ")}</span>
        <StatusLine bridge={bridge} />
      </div>
      <Problems bridge={bridge} />
      <p class={paths && paths.measure !== "optimum" ? "cl-finding cl-alert" : "cl-finding"}>
        {paths?.verdict}
      </p>
    </>
  );
}

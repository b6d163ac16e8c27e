import type { SettingValues } from "../../bridge/snapshots";
import { formatNumber } from "../../compute/format";
import { Checkbox, type Choice, NumberField, Select } from "../../controls/fields";
import { LossFields } from "../../controls/LossFields";
import type { PanelProps } from "../../state/explorer";
import { Linkage } from "./Linkage";

const NUMBERS = [
  ["random_state", "Seed", "Equal seeds give equal runs"],
  ["n_init", "Restarts", "How many starts to try, keeping the best"],
  ["init_power", "Seeding power", "The a of D(x)^a: 0 is random, 2 is k-means++, inf is farthest-first"],
  ["init_trials", "Candidates a pick", "1 is the textbook rule; empty is 2 + ln k"],
  ["max_iter", "Most iterations", "Stop after this many, converged or not"],
  ["tol", "Tolerance", "Stop when the centres move less than this, relative to the variance"],
] as const;
const ALGORITHMS: Choice[] = [
  ["lloyd", "Lloyd"],
  ["hartigan-wong", "Hartigan-Wong"],
  ["macqueen", "MacQueen"],
  ["exact", "Exact (one column)"],
];
const NEED_MEANS = ["hartigan-wong", "macqueen"];
const LISTED_RESTARTS = 12;

export function MoreSettings({ explorer }: PanelProps) {
  const { settings, bridge } = explorer;
  const values = settings.values.value;
  const offline = bridge.offlineReason.value;
  const notKMeans = offline || (values.method !== "kmeans" && "This setting belongs to k-means.");
  const blockedBy = notKMeans || (values.algorithm === "exact" && "The exact optimum needs no search.");
  const isLloyds = values.algorithm === "lloyd" && values.loss === "squared";
  const restarts = explorer.trace.value?.restarts ?? [];
  return (
    <>
      <div class="cl-row">
        <Select
          label="Algorithm"
          choices={ALGORITHMS}
          value={values.algorithm}
          blockedBy={notKMeans}
          onChange={(algorithm) => settings.set({ algorithm })}
        />
        <LossFields
          values={values}
          blockedBy={
            notKMeans || (NEED_MEANS.includes(values.algorithm) && "This algorithm needs the squared loss.")
          }
          onChange={(changes) => settings.set(changes)}
        />
      </div>
      <div class="cl-row">
        {NUMBERS.map(([name, label, hint]) => (
          <NumberField
            key={name}
            label={label}
            hint={hint}
            placeholder={name === "init_trials" ? "auto" : undefined}
            value={values[name]}
            blockedBy={
              blockedBy ||
              (name === "tol" && !isLloyds && "Only Lloyd's algorithm under the squared loss has one.") ||
              (name === "init_power" && values.init !== "k-means++" && "Set Start to k-means++ first.")
            }
            onChange={(value) => settings.set({ [name]: value } as Partial<SettingValues>)}
          />
        ))}
      </div>
      <div class="cl-row">
        <Checkbox
          label="Escape local optima"
          hint="After converging, move the least useful centres and keep what lowers the cost"
          value={values.refine}
          blockedBy={blockedBy}
          onChange={(refine) => settings.set({ refine })}
        />
        {values.method === "kmeans" && <Linkage explorer={explorer} />}
        {(values.exact || Boolean(explorer.sweep.value?.sampleSize) || !explorer.sweep.value) && (
          <Checkbox
            label="No sampling"
            note="use every row for everything, however long it takes"
            value={values.exact}
            blockedBy={offline}
            onChange={(exact) => settings.set({ exact })}
          />
        )}
      </div>
      {restarts.length > 1 && (
        <p class="cl-note">
          Costs of the restarts: {restarts.slice(0, LISTED_RESTARTS).map(formatNumber).join(" · ")}
          {restarts.length > LISTED_RESTARTS && " …"}
        </p>
      )}
    </>
  );
}

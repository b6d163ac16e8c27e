import { formatCount, formatScore } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Select } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";

export function Compare({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const comparison = bridge.watch("_comparison").value;
  const blockedBy = bridge.offlineReason.value;
  if (!comparison || comparison.run !== explorer.trace.value?.run) {
    return <p class="cl-note">{blockedBy ?? "Comparing…"}</p>;
  }

  const { run, against, table } = comparison;
  const { levels = [], counts = [], matched = [], clusters = [], n_disputed: nDisputed = 0 } = table ?? {};
  const select = (cell: [number, number] | null) => bridge.request("select_compared", { run, against, cell });
  const most = Math.max(1, ...counts.map((row) => Math.max(...row)));
  return (
    <>
      <div class="cl-row">
        <Select
          label="Compare with"
          choices={comparison.choices}
          value={against}
          blockedBy={blockedBy}
          onChange={(choice) => bridge.request("compare_with", { against: choice })}
        />
        <Button
          label="Pin this run"
          hint="Keep these clusters, to compare later ones with them"
          blockedBy={blockedBy}
          onClick={() => bridge.request("pin_run", { run })}
        />
        {table && (
          <span title="1 means the same groups; 0, no more alike than chance">
            Adjusted Rand index <strong>{formatScore(table.adjusted_rand_index)}</strong>
          </span>
        )}
        <Button
          label={`Select ${formatCount(nDisputed)} disputed`}
          hint="The rows outside the best match between the two"
          blockedBy={blockedBy || (!nDisputed && "The two agree on every row.")}
          onClick={() => select(null)}
        />
      </div>
      {comparison.problem && <p class="cl-alert">{comparison.problem}</p>}
      <div class="cl-scroll">
        <table class="cl-table cl-cross">
          <thead>
            <tr>
              <td />
              {levels.map((level, column) => (
                <th key={column} title={level}>
                  {level}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {clusters.map((cluster, row) => (
              <tr key={cluster}>
                <th>
                  <Swatch color={explorer.colorOf(cluster)} /> {explorer.nameOf(cluster)}
                </th>
                {counts[row].map((count, column) => (
                  <td
                    key={column}
                    data-matched={matched.some(([i, j]) => i === row && j === column) ? "" : undefined}
                    style={{ "--cl-share": `${count ? 10 + (25 * count) / most : 0}%` }}
                  >
                    {count > 0 && (
                      <Button
                        label={formatCount(count)}
                        class="cl-quiet"
                        hint={`Select the rows in both ${explorer.nameOf(cluster)} and ${levels[column]}`}
                        blockedBy={blockedBy}
                        onClick={() => select([row, column])}
                      />
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

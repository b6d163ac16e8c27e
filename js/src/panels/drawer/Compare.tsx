import { useEffect } from "preact/hooks";
import { formatCount, formatScore } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Select } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";

export function Compare({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const comparison = bridge.watch("_comparison").value;
  const blockedBy = bridge.offlineReason.value;
  useEffect(() => void bridge.request("compare"), [bridge]);
  if (!comparison || comparison.run !== explorer.trace.value?.run) {
    return <p class="cl-note">{blockedBy ?? "Comparing…"}</p>;
  }

  const { levels, counts, matched, clusters, nDisputed, adjustedRandIndex } = comparison;
  const most = Math.max(1, ...counts.map((row) => Math.max(...row)));
  return (
    <>
      <div class="cl-row">
        <Select
          label="Compare with"
          choices={comparison.choices.map(({ value, label }) => [value, label])}
          value={comparison.against}
          blockedBy={blockedBy}
          onChange={(against) => bridge.request("compare", { against })}
        />
        <Button
          label="Pin this run"
          hint="Keep these clusters, to compare later ones with them"
          blockedBy={blockedBy}
          onClick={() => bridge.request("pin")}
        />
        {adjustedRandIndex !== null && (
          <span title="1 means the same groups; 0, no more alike than chance">
            Adjusted Rand index <strong>{formatScore(adjustedRandIndex)}</strong>
          </span>
        )}
        <Button
          label={`Select ${formatCount(nDisputed)} disputed`}
          hint="The rows outside the best match between the two"
          blockedBy={blockedBy || (!nDisputed && "The two agree on every row.")}
          onClick={() => bridge.request("select_compared")}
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
                        onClick={() => bridge.request("select_compared", { cell: [row, column] })}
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

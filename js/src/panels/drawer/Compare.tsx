import { useSignal } from "@preact/signals";
import type { Comparison } from "../../bridge/contract";
import { formatCount, formatPercent, formatScore, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Select } from "../../controls/fields";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";

export function Compare({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const [alternatives, comparison] = [bridge.watch("_alternatives").value, bridge.watch("_comparison").value];
  const blockedBy = bridge.offlineReason.value;
  const inPercent = useSignal(false);
  const menu = alternatives && (
    <Select
      label="Compare with"
      choices={alternatives.choices}
      value={alternatives.against}
      blockedBy={blockedBy}
      onChange={(against) => bridge.request("compare_with", { against })}
    />
  );
  if (
    !comparison ||
    comparison.run !== explorer.trace.value?.run ||
    comparison.against !== alternatives?.against
  ) {
    return (
      <>
        <div class="cl-row">{menu}</div>
        <p class="cl-note">{explorer.awaiting("Comparing…")}</p>
      </>
    );
  }

  const { run, against, table, nSetAside } = comparison;
  const nDisputed = table?.n_disputed ?? 0;
  const nGaps = sum(table?.gaps ?? []);
  const select = (cell: [number, number] | null) => bridge.request("select_compared", { run, against, cell });
  const obstacleTo = (cell: [number, number] | null) =>
    bridge.obstacleTo("select_compared", { run, against, cell });
  return (
    <>
      <div class="cl-row">
        {menu}
        <span class="cl-group">
          <Button
            label="Counts"
            pressed={!inPercent.value}
            onClick={() => {
              inPercent.value = false;
            }}
          />
          <Button
            label="Row %"
            hint="Each cell as a share of its cluster"
            pressed={inPercent.value}
            onClick={() => {
              inPercent.value = true;
            }}
          />
        </span>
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
          blockedBy={obstacleTo(null) || (!nDisputed && "The two agree on every row that both label.")}
          onClick={() => select(null)}
        />
      </div>
      {explorer.isOutdated(run) && explorer.isHalted.value && (
        <p class="cl-alert">The clusters in this table are those of earlier settings.</p>
      )}
      {comparison.problem && <p class="cl-alert">{comparison.problem}</p>}
      {table && table.clusters.length > 0 && (
        <CrossTable
          explorer={explorer}
          table={table}
          inPercent={inPercent.value}
          onSelect={select}
          obstacleTo={obstacleTo}
        />
      )}
      {table && nGaps + nSetAside > 0 && (
        <p class="cl-note">
          {nGaps > 0 && `The index leaves out ${plural(nGaps, "row")} with a gap. `}
          {nSetAside > 0 && `The table leaves out ${plural(nSetAside, "row")} set aside before clustering.`}
        </p>
      )}
    </>
  );
}

interface CrossTableProps extends PanelProps {
  table: Comparison;
  inPercent: boolean;
  onSelect: (cell: [number, number]) => void;
  obstacleTo: (cell: [number, number]) => string | null;
}

function CrossTable({ explorer, table, inPercent, onSelect, obstacleTo }: CrossTableProps) {
  const hasGaps = sum(table.gaps) > 0;
  const levels = hasGaps ? [...table.levels, "(missing)"] : table.levels;
  const counts = table.counts.map((row, at) => (hasGaps ? [...row, table.gaps[at]] : row));
  const [sizes, totals] = [counts.map(sum), levels.map((_, column) => sum(counts.map((row) => row[column])))];
  const most = Math.max(1, ...counts.map((row) => Math.max(...row)));
  const matches = new Map(table.matched);
  const show = (count: number, of: number) => (inPercent ? formatShare(count / of) : formatCount(count));
  return (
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
            <th>Rows</th>
          </tr>
        </thead>
        <tbody>
          {table.clusters.map((cluster, row) => (
            <tr key={cluster}>
              <th>
                <Swatch color={explorer.colorOf(cluster)} /> {explorer.nameOf(cluster)}
              </th>
              {counts[row].map((count, column) => (
                <td
                  key={column}
                  data-matched={matches.get(row) === column ? "" : undefined}
                  data-gap={column === table.levels.length ? "" : undefined}
                  style={{
                    "--cl-share": `${count ? 10 + (25 * count) / (inPercent ? sizes[row] : most) : 0}%`,
                  }}
                >
                  {count > 0 && (
                    <Button
                      label={show(count, sizes[row])}
                      class="cl-quiet"
                      hint={`Select the rows in both ${explorer.nameOf(cluster)} and ${levels[column]}`}
                      blockedBy={obstacleTo([row, column])}
                      onClick={() => onSelect([row, column])}
                    />
                  )}
                </td>
              ))}
              <td class="cl-total">{formatCount(sizes[row])}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th>All</th>
            {totals.map((total, column) => (
              <td key={column} class="cl-total">
                {show(total, sum(sizes))}
              </td>
            ))}
            <td class="cl-total">{formatCount(sum(sizes))}</td>
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** Only none reads as 0%, and only all as 100%. */
function formatShare(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : formatPercent(share);
}

import type { RowsQuery, Rows as RowsSnapshot } from "../../bridge/snapshots";
import { formatCount, formatScore } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Swatch } from "../../controls/Swatch";
import type { PanelProps } from "../../state/explorer";
import { ProfileView, summarise } from "./ProfileView";

type SortKey = NonNullable<RowsQuery["sort"]>;

const RESULT_COLUMNS: [string, SortKey][] = [
  ["Cluster", ["extra", "cluster"]],
  ["Silhouette", ["extra", "silhouette"]],
  ["Runner-up", ["extra", "runner_up"]],
];

export function Rows({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const [rows, profile] = [bridge.watch("_rows").value, bridge.watch("_selection_profile").value];
  const blockedBy = bridge.offlineReason.value;
  if (blockedBy)
    return <p class="cl-note">The table of rows comes from Python. Hover over a point to see its row.</p>;
  if (!rows) return <p class="cl-note">Waiting for the clusters…</p>;

  const { query, total, pageSize } = rows;
  const first = query.page * pageSize;
  const turnTo = (page: number) => bridge.request("rows", { ...query, page });
  return (
    <>
      {rows.isSelection && profile && (
        <div class="cl-selection-profile">
          <p>
            <strong>The selection:</strong> {summarise(profile)}
          </p>
          <ProfileView profile={profile} color="var(--cl-accent)" />
        </div>
      )}
      <div class="cl-row">
        <Button
          label={`Select ${formatCount(rows.nDoubtful)} doubtful`}
          hint={`Rows with a silhouette below ${rows.doubtfulBelow}: nearly as close to their runner-up cluster, or closer`}
          blockedBy={!rows.nDoubtful && `No row has a silhouette below ${rows.doubtfulBelow}.`}
          onClick={() => bridge.request("select_doubtful")}
        />
        <span class="cl-toolbar-end">
          {formatCount(Math.min(total, first + 1))}–{formatCount(first + rows.rows.length)} of{" "}
          {formatCount(total)}
          {rows.isSelection ? " selected" : " rows"}
          <Button
            label="Previous page"
            icon="previous"
            blockedBy={query.page === 0 && "This is the first page."}
            onClick={() => turnTo(query.page - 1)}
          />
          <Button
            label="Next page"
            icon="next"
            blockedBy={first + pageSize >= total && "This is the last page."}
            onClick={() => turnTo(query.page + 1)}
          />
        </span>
      </div>
      <Table explorer={explorer} rows={rows} />
    </>
  );
}

function Table({ explorer, rows }: PanelProps & { rows: RowsSnapshot }) {
  const { query } = rows;
  const headers = [
    ...RESULT_COLUMNS,
    ...rows.header.map((label): [string, SortKey] => [label, ["column", label]]),
  ];
  const cluster = (number: number) => (
    <td>
      <Swatch color={explorer.colorOf(number)} /> {explorer.nameOf(number)}
    </td>
  );
  return (
    <div class="cl-scroll">
      <table class="cl-table">
        <thead>
          <tr>
            <th>Row</th>
            {headers.map(([label, sort]) => {
              const isSorted = String(query.sort) === String(sort);
              const descending = isSorted && !query.descending;
              return (
                <th
                  key={String(sort)}
                  aria-sort={isSorted ? (query.descending ? "descending" : "ascending") : undefined}
                >
                  <Button
                    label={label}
                    class="cl-quiet"
                    hint={`Sort by ${label}`}
                    onClick={() => explorer.bridge.request("rows", { page: 0, sort, descending })}
                  />
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {rows.rows.map((row, index) => (
            <tr key={index}>
              <th>{row.name}</th>
              {cluster(row.cluster)}
              <td>{row.silhouette === null ? "" : formatScore(row.silhouette)}</td>
              {row.runnerUp < 0 ? <td /> : cluster(row.runnerUp)}
              {row.cells.map((cell, column) => (
                <td key={column} title={cell}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

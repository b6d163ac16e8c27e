import type { RowsQuery, Rows as RowsSnapshot } from "../../bridge/contract";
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

  const { query, pageSize } = rows;
  const { page, total, n_pages } = rows.page;
  const first = page * pageSize;
  const turnTo = (to: number) => bridge.request("turn_rows", { query: { ...query, page: to } });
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
          onClick={() => bridge.request("select_doubtful", {})}
        />
        <span class="cl-toolbar-end">
          {formatCount(Math.min(total, first + 1))}–{formatCount(first + rows.results.length)} of{" "}
          {formatCount(total)}
          {rows.isSelection ? " selected" : " rows"}
          <Button
            label="Previous page"
            icon="previous"
            blockedBy={page === 0 && "This is the first page."}
            onClick={() => turnTo(page - 1)}
          />
          <Button
            label="Next page"
            icon="next"
            blockedBy={page + 1 >= n_pages && "This is the last page."}
            onClick={() => turnTo(page + 1)}
          />
        </span>
      </div>
      <Table explorer={explorer} rows={rows} />
    </>
  );
}

function Table({ explorer, rows }: PanelProps & { rows: RowsSnapshot }) {
  const { query, page } = rows;
  const headers = [
    ...RESULT_COLUMNS,
    ...page.headers.map((label): [string, SortKey] => [label, ["column", label]]),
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
                    onClick={() =>
                      explorer.bridge.request("turn_rows", { query: { page: 0, sort, descending } })
                    }
                  />
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {rows.results.map(([own, silhouette, runnerUp], index) => (
            <tr key={index}>
              <th>{page.names[index]}</th>
              {cluster(own)}
              <td>{silhouette === null ? "" : formatScore(silhouette)}</td>
              {runnerUp < 0 ? <td /> : cluster(runnerUp)}
              {page.cells[index].map((cell, column) => (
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

import { useSignal } from "@preact/signals";
import type { Rows, RowsQuery } from "../../bridge/contract";
import { formatScore } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Swatch } from "../../controls/Swatch";
import { Portrait } from "../../draw/portraits/Portrait";
import type { PanelProps } from "../../state/explorer";

type SortKey = NonNullable<RowsQuery["sort"]>;

const RESULT_COLUMNS: [string, SortKey][] = [
  ["Cluster", ["extra", "cluster"]],
  ["Silhouette", ["extra", "silhouette"]],
  ["Runner-up", ["extra", "runner_up"]],
];

interface RowsTableProps extends PanelProps {
  rows: Rows;
  onSort: (sort: SortKey, descending: boolean) => void;
}

/** Long texts and long numbers are cut short, until a click on a row's name opens it. */
export function RowsTable({ explorer, rows, onSort }: RowsTableProps) {
  const { query, names, results, reasons, terms, portraits, columns } = rows;
  const opened = useSignal<string | null>(null);
  const header = (label: string, sort: SortKey, isNumber = false) => {
    const isSorted = String(query.sort) === String(sort);
    return (
      <th
        key={String(sort)}
        class={isNumber ? "cl-number" : undefined}
        aria-sort={isSorted ? (query.descending ? "descending" : "ascending") : undefined}
      >
        <Button
          label={label}
          class="cl-quiet"
          hint={`Sort by ${label}`}
          onClick={() => onSort(sort, isSorted && !query.descending)}
        />
      </th>
    );
  };
  // The numbers of an earlier run mean nothing in this one's colours and names.
  const cluster = (number: number) =>
    rows.run === explorer.trace.value?.run ? (
      <td>
        <Swatch color={explorer.colorOf(number)} /> {explorer.nameOf(number)}
      </td>
    ) : (
      <td class="cl-note">{number < 0 ? "Was noise" : `Was ${number}`}</td>
    );
  const result = ([own, silhouette, runnerUp]: NonNullable<Rows["results"]>[number]) => (
    <>
      {cluster(own)}
      <td class="cl-number">{silhouette === null ? "" : formatScore(silhouette)}</td>
      {runnerUp < 0 ? <td /> : cluster(runnerUp)}
    </>
  );
  const portrait = (row: number) => {
    const [own, isCurrent] = [portraits?.[row], rows.run === explorer.trace.value?.run];
    return (
      own && <Portrait portrait={own} color={explorer.colorOf(isCurrent && results ? results[row][0] : -1)} />
    );
  };
  return (
    <div class="cl-scroll">
      <table class="cl-table cl-rows">
        <thead>
          <tr>
            <th>Row</th>
            {portraits && <td />}
            {results ? (
              RESULT_COLUMNS.map(([label, sort]) => header(label, sort, sort[1] === "silhouette"))
            ) : (
              <th>Why</th>
            )}
            {terms && <th>Top terms</th>}
            {columns.map(({ label, kind }) => header(label, ["column", label], kind === "number"))}
          </tr>
        </thead>
        <tbody>
          {names.map((name, row) => {
            const isOpen = opened.value === name;
            const isMarked = query.scope === "clustered" && results?.[row][3];
            return (
              <tr key={row} data-open={isOpen ? "" : undefined} data-selected={isMarked ? "" : undefined}>
                <th>
                  <Button
                    label={name}
                    class="cl-quiet"
                    hint={`${name}: show this row's values in full`}
                    expanded={isOpen}
                    onClick={() => {
                      opened.value = isOpen ? null : name;
                    }}
                  >
                    <span class="cl-clip">{name}</span>
                  </Button>
                </th>
                {portraits && <td>{portrait(row)}</td>}
                {results ? result(results[row]) : <Prose text={reasons?.[row]} />}
                {terms && <Prose text={terms[row]} />}
                {columns.map(({ label, kind, cells, exact }) =>
                  kind === "prose" ? (
                    <Prose key={label} text={cells[row]} />
                  ) : (
                    <td
                      key={label}
                      class={kind === "number" ? "cl-number" : undefined}
                      title={(exact ?? cells)[row]}
                    >
                      {((isOpen && exact) || cells)[row]}
                    </td>
                  ),
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Prose({ text }: { text?: string }) {
  return (
    <td class="cl-prose">
      <div>{text}</div>
    </td>
  );
}

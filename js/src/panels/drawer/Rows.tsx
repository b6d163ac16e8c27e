import { useSignal } from "@preact/signals";
import type { RowsQuery } from "../../bridge/contract";
import { capitalise, formatCount } from "../../compute/format";
import { Button } from "../../controls/Button";
import { SearchField } from "../../controls/SearchField";
import type { PanelProps } from "../../state/explorer";
import { ProfileView, summarise } from "./ProfileView";
import { RowsTable } from "./RowsTable";

const SEARCH_HELP =
  'Words find the rows that hold them all, and "quotes" keep a phrase together. ' +
  "Conditions work too: price > 40 and city is Lyon, or email is missing.";

export function Rows({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const [rows, profile] = [bridge.watch("_rows").value, bridge.watch("_selection_profile").value];
  /** What has been asked and is yet to be answered, so that a quick second click builds on the first. */
  const asked = useSignal<{ query: RowsQuery; after: unknown } | null>(null);
  if (bridge.offlineReason.value)
    return <p class="cl-note">The table of rows comes from Python. Hover over a point to see its row.</p>;
  if (!rows) return <p class="cl-note">{explorer.awaiting("Waiting for the clusters…")}</p>;

  const { query, total, scopes } = rows;
  const { search, scope } = query;
  const ask = (change: Partial<RowsQuery>) => {
    const [latest, pending] = [bridge.watch("_rows").peek(), asked.peek()];
    const next = { ...(pending?.after === latest ? pending.query : (latest?.query ?? query)), ...change };
    asked.value = { query: next, after: latest };
    void bridge.request("turn_rows", { query: next }, { series: "rows" });
  };
  return (
    <>
      {scope === "selected" && profile && (
        <div class="cl-selection-profile">
          <p>
            <strong>The selection:</strong> {summarise(profile)}
          </p>
          <ProfileView profile={profile} color="var(--cl-accent)" />
        </div>
      )}
      <div class="cl-row">
        <SearchField
          label="Search rows"
          placeholder="Search: words, or column > value"
          hint={SEARCH_HELP}
          value={search}
          onChange={(text) => ask({ search: text, page: 0, columnPage: 0 })}
        />
        {scopes.length > 1 && (
          <span class="cl-group">
            {scopes.map((each) => (
              <Button
                key={each.scope}
                label={`${capitalise(each.scope)} (${formatCount(each.nFound)})`}
                hint={search && `The search finds ${formatCount(each.nFound)} of ${formatCount(each.nRows)}`}
                pressed={each.scope === scope}
                onClick={() => ask({ scope: each.scope, page: 0 })}
              />
            ))}
          </span>
        )}
        {search.trim() ? (
          <Button
            label={`Select ${formatCount(total)} found`}
            hint="With Shift, add them to the selection"
            blockedBy={
              (scope === "set aside" && "Rows that are set aside are in no plot.") ||
              (!total && "The search finds no row.")
            }
            onClick={({ shiftKey }) => bridge.request("select_found", { search, scope, adds: shiftKey })}
          />
        ) : (
          <Button
            label={`Select ${formatCount(rows.nDoubtful)} doubtful`}
            hint={`Rows with a silhouette below ${rows.doubtfulBelow}: nearly as close to their runner-up cluster, or closer`}
            blockedBy={!rows.nDoubtful && `No row has a silhouette below ${rows.doubtfulBelow}.`}
            onClick={() => bridge.request("select_doubtful", {})}
          />
        )}
        <Pager
          noun={scope === "selected" ? "selected" : "rows"}
          step="page"
          page={query.page}
          size={rows.pageSize}
          total={total}
          onTurn={(page) => ask({ page })}
        />
      </div>
      {explorer.isOutdated(rows.run) && explorer.isHalted.value && (
        <p class="cl-alert">The clusters in this table are those of earlier settings.</p>
      )}
      {total > 0 ? (
        <RowsTable
          explorer={explorer}
          rows={rows}
          onSort={(sort, descending) => ask({ sort, descending, page: 0 })}
        />
      ) : (
        <p class="cl-note">
          {rows.problem ??
            `None of the ${scope === "set aside" ? "rows set aside" : `${scope} rows`} matches.`}{" "}
          {SEARCH_HELP}
        </p>
      )}
      {rows.nColumns > rows.columnsPerPage && total > 0 && (
        <div class="cl-row">
          <SearchField
            label="Find a column"
            placeholder="Find a column"
            value={query.columnSearch}
            onChange={(columnSearch) => ask({ columnSearch, columnPage: 0 })}
          />
          <Pager
            noun="columns"
            step="columns"
            page={query.columnPage}
            size={rows.columnsPerPage}
            total={rows.nColumnsFound}
            onTurn={(columnPage) => ask({ columnPage })}
          />
        </div>
      )}
    </>
  );
}

interface PagerProps {
  noun: string;
  step: string;
  page: number;
  size: number;
  total: number;
  onTurn: (page: number) => void;
}

function Pager({ noun, step, page, size, total, onTurn }: PagerProps) {
  const [first, last] = [Math.min(total, page * size + 1), Math.min(total, (page + 1) * size)];
  return (
    <span class="cl-toolbar-end">
      {formatCount(first)}–{formatCount(last)} of {formatCount(total)} {noun}
      <Button
        label={`Previous ${step}`}
        icon="previous"
        blockedBy={page === 0 && "This is the first page."}
        onClick={() => onTurn(page - 1)}
      />
      <Button
        label={`Next ${step}`}
        icon="next"
        blockedBy={last === total && "This is the last page."}
        onClick={() => onTurn(page + 1)}
      />
    </span>
  );
}

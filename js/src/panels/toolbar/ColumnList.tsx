import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { ColumnRow } from "../../bridge/contract";
import { formatCount, plural } from "../../compute/format";
import { Button } from "../../controls/Button";
import { Checkbox, Select } from "../../controls/fields";
import type { PanelProps } from "../../state/explorer";

/** A page of the table's columns, which Python searches. */
export function ColumnList({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const list = bridge.watch("_columns").value;
  const search = useSignal(list?.search ?? "");
  /** Ticks that Python has yet to confirm. */
  const ticks = useSignal<Record<string, boolean>>({});
  /** No clustering has no columns, so None waits for the first tick. */
  const isCleared = useSignal(false);
  useEffect(() => explorer.open("data sheet"), [explorer]);
  useEffect(() => {
    ticks.value = {};
  }, [list, ticks]);
  // Any other choice, Undo too, ends the wait, since the boxes must show what is in use.
  useSignalEffect(() => {
    if (bridge.watch("_settings").value) isCleared.value = false;
  });
  if (bridge.offlineReason.value) return <p class="cl-note">The list of columns needs Python.</p>;
  if (!list) return <p class="cl-note">Listing the columns…</p>;

  const { page, pageSize, nMatches, nUsed, rows } = list;
  const find = (text: string, to: number) => {
    search.value = text;
    void bridge.request("find_columns", { search: text, page: to }, { series: "find", isQuiet: true });
  };
  const use = async (label: string | null, used: boolean) => {
    const only = isCleared.peek();
    const isLast = label === null ? !list.nUsedElsewhere : nUsed === 1;
    isCleared.value = !used && (only || isLast);
    if (isCleared.peek()) return;
    const cleared = only ? Object.fromEntries(rows.map((row) => [row.label, false])) : ticks.peek();
    if (label !== null) ticks.value = { ...cleared, [label]: used };
    if (await bridge.request("use_columns", { label, search: search.peek(), used, only })) ticks.value = {};
  };
  return (
    <>
      <div class="cl-row">
        <label class="cl-field">
          <input
            type="text"
            class="cl-search"
            aria-label="Find a column"
            placeholder="Find a column"
            value={search.value}
            onInput={(event) => find(event.currentTarget.value, 0)}
          />
        </label>
        <span class="cl-group">
          <Button
            label="All"
            hint="Use every measurement and category that is found"
            onClick={() => use(null, true)}
          />
          <Button label="None" hint="Leave out every column that is found" onClick={() => use(null, false)} />
        </span>
        <span class="cl-note">
          {isCleared.value
            ? "Tick a column. Until then the plots stay as they are."
            : `${plural(nUsed, "column")} in the distance`}
        </span>
        {isCleared.value && (
          <Button
            label="Cancel"
            class="cl-quiet"
            onClick={() => {
              isCleared.value = false;
            }}
          />
        )}
        {nMatches > pageSize && (
          <span class="cl-toolbar-end">
            {formatCount(page * pageSize + 1)}–{formatCount(page * pageSize + rows.length)} of{" "}
            {formatCount(nMatches)}
            <Button
              label="Earlier columns"
              icon="previous"
              blockedBy={page === 0 && "These are the first."}
              onClick={() => find(search.peek(), page - 1)}
            />
            <Button
              label="Later columns"
              icon="next"
              blockedBy={(page + 1) * pageSize >= nMatches && "These are the last."}
              onClick={() => find(search.peek(), page + 1)}
            />
          </span>
        )}
      </div>
      <ul class="cl-columns">
        {rows.map((row) => (
          <li key={row.label}>
            <Checkbox
              label={row.label}
              value={!isCleared.value && (ticks.value[row.label] ?? row.isUsed)}
              hint={row.label}
              blockedBy={row.obstacle}
              onChange={(used) => use(row.label, used)}
            />
            <Details explorer={explorer} row={row} />
            {row.order.length > 0 && <Order explorer={explorer} row={row} />}
          </li>
        ))}
        {!rows.length && <li class="cl-note">No column has that in its name.</li>}
      </ul>
    </>
  );
}

function Details({ explorer: { bridge }, row }: PanelProps & { row: ColumnRow }) {
  const { label, histogram, role, roles, reason, transform, transforms } = row;
  const tallest = Math.max(1, ...histogram);
  return (
    <>
      <svg viewBox={`0 0 ${histogram.length || 1} 1`} preserveAspectRatio="none" aria-hidden="true">
        {histogram.map((count, bin) => {
          const height = count && Math.max(0.08, count / tallest);
          return <rect key={bin} x={bin + 0.06} y={1 - height} width={0.88} height={height} />;
        })}
      </svg>
      {roles.length ? (
        <Select
          label="Role"
          hidesLabel
          hint="What kind of column it is, which decides how it enters the distance and how cards describe it"
          choices={roles}
          value={role}
          onChange={(chosen) => bridge.request("set_role", { label, role: chosen })}
        />
      ) : (
        <span class="cl-note">{role}</span>
      )}
      {transforms.length ? (
        <Select
          label="Transform"
          hidesLabel
          hint="Transform"
          choices={transforms}
          value={transform}
          onChange={(chosen) => bridge.request("set_transform", { label, transform: chosen })}
        />
      ) : (
        <span class="cl-note" title={reason}>
          {reason}
        </span>
      )}
    </>
  );
}

/** An ordered column's levels, lowest first. A button between two of them swaps them. */
function Order({ explorer: { bridge }, row: { label, order } }: PanelProps & { row: ColumnRow }) {
  const swap = (at: number) =>
    bridge.request("set_order", {
      label,
      order: [...order.slice(0, at - 1), order[at], order[at - 1], ...order.slice(at + 1)],
    });
  return (
    <div class="cl-order cl-note">
      {order.flatMap((level, at) => [
        at > 0 && (
          <Button
            key={at}
            label={`Swap ${order[at - 1]} and ${level}`}
            class="cl-quiet"
            icon="swap"
            onClick={() => swap(at)}
          />
        ),
        <span key={`level ${level}`}>{level}</span>,
      ])}
    </div>
  );
}

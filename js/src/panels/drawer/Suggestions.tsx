import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Suggested } from "../../bridge/contract";
import { plural } from "../../compute/format";
import { stripViewport } from "../../compute/strip";
import { boundsOf, NO_ZOOM, Viewport } from "../../compute/viewport";
import { Layer, useMeasured } from "../../draw/Plot";
import { clusterColors } from "../../draw/palette";
import type { Paint } from "../../draw/pen";
import { markRadius, paintMarks } from "../../draw/points";
import type { PanelProps } from "../../state/explorer";

const MARK_SHRINKING = 0.65;

export function Suggestions({ explorer }: PanelProps) {
  const { bridge } = explorer;
  const suggestions = useMemo(() => explorer.inSpace("_suggestions"), [explorer]).value;
  const blockedBy = bridge.offlineReason.value;
  return (
    <div class="cl-suggestions" data-panel="suggestions">
      {!suggestions && <p class="cl-note">{explorer.awaiting("Comparing the methods…")}</p>}
      {suggestions?.choices.length === 0 && (
        <p class="cl-note">Nothing to suggest: no method finds clearer groups here than in noise.</p>
      )}
      {suggestions?.choices.map((choice, rank) => {
        const take = () => bridge.request("take_suggestion", { space: suggestions.space, rank });
        return (
          <button
            key={rank}
            type="button"
            class="cl-suggestion"
            aria-pressed={choice.isShown}
            aria-disabled={blockedBy ? true : undefined}
            title={blockedBy ?? undefined}
            onClick={({ detail }) => blockedBy || detail > 1 || choice.isShown || take()}
          >
            <Thumbnail explorer={explorer} rows={suggestions.rows} choice={choice} />
            <span class="cl-suggestion-head">
              <b>
                {choice.method}, {plural(choice.colors.length, "cluster")}
              </b>
              <span class="cl-note">{choice.isShown ? "On screen" : rank === 0 && "Best guess"}</span>
            </span>
            <span>{choice.reason}</span>
          </button>
        );
      })}
    </div>
  );
}

/** Some of the scatter's points, in the colours of one suggestion. */
function Thumbnail({ explorer, rows, choice }: PanelProps & { rows: Uint32Array; choice: Suggested }) {
  const size = useSignal({ width: 0, height: 0 });
  const paint = useMemo<Paint>(
    () => (pen, area) => {
      const { points, isStrip, bulk } = explorer.scatter;
      const [x, y] = [points.value.x, points.value.y].map((all) =>
        Float32Array.from(rows, (row) => all[row]),
      );
      const bounds = bulk.value?.bounds ?? boundsOf(x, y);
      const viewport = (isStrip.value ? stripViewport : Viewport.fitting)(bounds, area, NO_ZOOM);
      const colors = clusterColors(choice.colors, explorer.page.isDark.value);
      const radius = MARK_SHRINKING * markRadius(rows.length);
      paintMarks(pen, viewport, { x, y }, { labels: choice.labels, colors }, () => radius);
    },
    [explorer, rows, choice],
  );
  return (
    <div class="cl-thumbnail" ref={useMeasured(size)}>
      <Layer paint={paint} size={size} />
    </div>
  );
}

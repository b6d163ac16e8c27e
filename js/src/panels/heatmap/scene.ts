import { computed, signal } from "@preact/signals";
import type { HeatmapSnapshot } from "../../bridge/contract";
import { NO_CLUSTER } from "../../bridge/decode";
import { formatCount, shorten } from "../../compute/format";
import { bandAt, layOutHeatmap, selectedShares } from "../../compute/heatmap";
import type { Point } from "../../compute/polygon";
import type { Size } from "../../compute/viewport";
import type { LegendEntry } from "../../draw/figure";
import { categoryColors, neutral } from "../../draw/palette";
import type { Explorer } from "../../state/explorer";

export const FONT_SIZE = 10.5;
const LONGEST_LABEL = 28;
const MOST_LISTED_CLUSTERS = 20;

/** A place in the heatmap. Beside the cells there is no column, and above them no band. */
export interface Spot {
  band: number | null;
  column: number | null;
}

export const brief = (text: string): string => shorten(text, LONGEST_LABEL);

/** What one heatmap shows, and where. Its snapshot never changes: a new one gets a new scene. */
export class HeatmapScene {
  readonly spot = signal<Spot | null>(null);
  readonly nBands: number;
  readonly isByRow: boolean;
  readonly keyLabel: string;

  readonly names = computed(() => {
    const { names, clusters, sizes } = this.heatmap;
    if (this.isByRow) return names?.map(brief) ?? [];
    return [...clusters].map(
      (cluster, band) => `${brief(this.explorer.nameOf(cluster))} (${formatCount(sizes[band])})`,
    );
  });

  readonly stripColors = computed(() => {
    const [levels, isDark] = [this.heatmap.strip?.levels ?? [], this.explorer.page.isDark.value];
    return [...categoryColors(isDark).slice(0, levels.length - 1), neutral(isDark)];
  });

  readonly legends = computed(() => {
    const { strip, clusters } = this.heatmap;
    const legends: { title: string; entries: LegendEntry[] }[] = [];
    // The strip has the numbers, so only names need a legend.
    const shown = [...new Set(clusters)].filter((at) => this.explorer.nameOf(at) !== `Cluster ${at}`);
    if (this.isByRow && shown.length > 0 && shown.length <= MOST_LISTED_CLUSTERS) {
      const entries = shown.map((at) => ({
        color: this.explorer.colorOf(at),
        text: brief(this.explorer.nameOf(at)),
      }));
      legends.push({ title: "Clusters", entries });
    }
    if (strip) {
      const isUsed = (level: number) =>
        strip.counts.some((count, at) => count > 0 && at % strip.levels.length === level);
      const entries = strip.levels.map((level, at) => ({
        color: this.stripColors.value[at],
        text: brief(level),
      }));
      legends.push({ title: brief(strip.label), entries: entries.filter((_, at) => isUsed(at)) });
    }
    return legends;
  });

  readonly #parts = computed(() => {
    const { columns, strip } = this.heatmap;
    const widthOf = textMeasurer();
    return {
      nBands: this.nBands,
      isByRow: this.isByRow,
      nameWidths: this.names.value.map(widthOf),
      columnWidths: columns.map(({ label }) => widthOf(brief(label))),
      stripLabelWidth: strip && widthOf(brief(strip.label)),
      keyLabelWidth: widthOf(this.keyLabel),
      legends: this.legends.value.map(({ title, entries }) =>
        [title, ...entries.map(({ text }) => text)].map(widthOf),
      ),
    };
  });

  readonly layout = computed(() => {
    const { width, height } = this.size.value;
    const layout = layOutHeatmap(this.#parts.value, width);
    const { top, cells, keyHeight } = layout;
    const tall = Math.max(0, height - top - keyHeight);
    // Whole pixels, so that no seam shows between cells.
    const ys = Array.from(this.heatmap.edges, (edge) => Math.round(top + edge * tall));
    const nColumns = this.heatmap.columns.length;
    const xs = Array.from({ length: nColumns + 1 }, (_, at) =>
      Math.round(cells.left + (at * cells.width) / nColumns),
    );
    return { ...layout, xs, ys, tall };
  });

  readonly isStale = computed(
    () => this.heatmap.run !== this.explorer.trace.value?.run || this.explorer.cut.pending.value !== null,
  );

  readonly #bandOf = computed(() => {
    const [{ bandOfRow, run, space }, labels] = [this.heatmap, this.explorer.finalLabels.value];
    if (bandOfRow)
      return space === this.explorer.projection.value?.space ? (row: number) => bandOfRow[row] : null;
    if (!labels || run !== this.explorer.trace.value?.run) return null;
    return (row: number) => (labels[row] === NO_CLUSTER ? this.nBands - 1 : labels[row]);
  });

  readonly selected = computed(() => {
    const [mask, bandOf] = [this.explorer.selection.mask.value, this.#bandOf.value];
    return mask && bandOf && selectedShares(mask, bandOf, this.nBands);
  });

  constructor(
    readonly explorer: Explorer,
    readonly heatmap: HeatmapSnapshot,
    readonly size: { readonly value: Size },
  ) {
    this.nBands = heatmap.sizes.length;
    this.isByRow = heatmap.choices.by === "row";
    this.keyLabel = heatmap.keyLabel + (heatmap.scores.some(Number.isNaN) ? "; grey is missing" : "");
  }

  bandAt([, y]: Point): number {
    const { top, tall } = this.layout.peek();
    return bandAt(this.heatmap.edges, (y - top) / tall);
  }

  spotAt(point: Point): Spot | null {
    const [[x, y], { xs, top, tall, selected }] = [point, this.layout.peek()];
    const column = x >= xs[0] && x < xs[xs.length - 1] ? bandAt(xs, x) : null;
    if (y >= top + tall || x > selected.left + selected.width || (y < top && column === null)) return null;
    return { band: y < top ? null : this.bandAt(point), column };
  }

  /** Select the rows of the bands from one to another. Python hears of it once it is final. */
  selectBands(from: number, to: number, { adds = false, isFinal = true } = {}): void {
    const [bandOf, { selection, projection }] = [this.#bandOf.peek(), this.explorer];
    if (!bandOf) return;
    const [first, last] = [Math.min(from, to), Math.max(from, to)];
    const mask = new Uint8Array(projection.peek()?.x.length ?? 0);
    for (let row = 0; row < mask.length; row++)
      mask[row] = bandOf(row) >= first && bandOf(row) <= last ? 1 : 0;
    if (isFinal) selection.select(mask, { kind: "bands", of: this.heatmap.bands, first, last }, adds);
    else selection.preview(mask, "bands", adds);
  }

  canColorBy(column: number): boolean {
    return this.heatmap.columns[column].colorBy !== null && !this.explorer.bridge.offlineReason.value;
  }

  isColoredBy(column: number): boolean {
    const { colorBy } = this.heatmap.columns[column];
    return colorBy !== null && colorBy === this.explorer.settings.values.value.color_by;
  }

  /** Colour the scatter by a column, or by cluster again if it already is. */
  toggleColor(column: number): void {
    if (!this.canColorBy(column)) return;
    void this.explorer.settings.set({
      color_by: this.isColoredBy(column) ? null : this.heatmap.columns[column].colorBy,
    });
  }
}

function textMeasurer(): (text: string) => number {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const family = getComputedStyle(document.body).getPropertyValue("--jp-ui-font-family");
  pen.font = `${FONT_SIZE}px ${family || "system-ui, sans-serif"}`;
  // On the page every digit is as wide as 0.
  return (text) => pen.measureText(text.replace(/\d/g, "0")).width;
}

import { computed, signal } from "@preact/signals";
import { NO_CLUSTER } from "../bridge/decode";
import { bulkOf } from "../compute/far";
import { insidePolygon, type Point } from "../compute/polygon";
import { centersAt } from "../compute/replay";
import { jitter, stripViewport } from "../compute/strip";
import { type Bounds, boundsOf, NO_ZOOM, type Size, Viewport, type Zoom } from "../compute/viewport";
import { categoryColors, clusterColors, shadeColors } from "../draw/palette";
import { ROUND_MARKS } from "../draw/points";
import { Raster } from "../draw/raster";
import type { Cut } from "./cut";
import { Glide } from "./glide";
import { MapChoice } from "./maps";
import type { Results } from "./results";

const NO_POINTS = { x: new Float32Array(), y: new Float32Array() };

/** What the scatter shows, derived from the explorer's state and the user's zoom. */
export class ScatterScene {
  readonly size = signal<Size>({ width: 0, height: 0 });
  readonly lasso = signal<Point[]>([]);
  readonly #zoomed = signal({ plane: "", zoom: NO_ZOOM });

  readonly maps: MapChoice;
  readonly glide: Glide;
  /** The map on screen. */
  readonly view = computed(() => this.maps.view.value);
  readonly points = computed(() => this.glide.points.value);

  readonly isStrip = computed(() => this.view.value?.kind === "strip");

  /** Rows that lack a value for an axis. */
  readonly nUnplaced = computed(
    () => this.view.value?.x.reduce((count, x) => count + Number(Number.isNaN(x)), 0) ?? 0,
  );

  /** Where the rows are, or where they are gliding to. */
  readonly #places = computed(() => {
    const projection = this.view.value;
    if (!projection) return NO_POINTS;
    return { x: projection.x, y: this.isStrip.value ? jitter(projection.x.length) : projection.y };
  });

  /** Zoom belongs to one plane: new axes start from the whole picture. */
  readonly zoom = computed(() => {
    const { plane, zoom } = this.#zoomed.value;
    return plane === this.view.value?.plane ? zoom : NO_ZOOM;
  });

  /** A view in the axes' own units that stays put while the points change. */
  readonly frame = signal<Bounds | null>(null);

  readonly showsFarRows = signal(false);

  /** A lesson or a tool may be about the far rows, and always shows them. */
  readonly mayFitBulk = computed(
    () => !this.explorer.bridge.watch("_panels").value && !this.explorer.settings.values.value.tool,
  );

  readonly bulk = computed(() => {
    if (!this.mayFitBulk.value || !this.view.value?.isLinear) return null;
    const { x, y } = this.#places.value;
    return bulkOf(x, this.isStrip.value ? new Float32Array(x.length) : y);
  });

  readonly #bounds = computed(() => {
    const [frame, axes] = [this.frame.value, this.view.value?.axes];
    if (!frame && this.bulk.value && !this.showsFarRows.value) return this.bulk.value.bounds;
    if (!frame || !axes) return boundsOf(this.#places.value.x, this.#places.value.y);
    const [left, right] = [frame.left, frame.right].map((x) => (x - axes[0].offset) / axes[0].factor);
    const [low, high] = [frame.low, frame.high].map((y) => (y - axes[1].offset) / axes[1].factor);
    return { left, right, low, high };
  });

  readonly viewport = computed(() =>
    (this.isStrip.value ? stripViewport : Viewport.fitting)(
      this.#bounds.value,
      this.size.value,
      this.zoom.value,
    ),
  );

  readonly raster = computed(() =>
    this.points.value.x.length > ROUND_MARKS
      ? new Raster(this.viewport.value, this.points.value, this.explorer.page.pixelRatio.value)
      : null,
  );

  readonly clusterColors = computed(() => {
    const { cut, slots, page } = this.explorer;
    return clusterColors(cut.preview.value?.colors ?? slots.value, page.isDark.value);
  });

  /** The column that colours the points. Dragging the cut shows clusters regardless. */
  readonly coloring = computed(() => (this.explorer.cut.pending.value ? null : this.explorer.coloring.value));

  readonly colors = computed(() => {
    const coloring = this.coloring.value;
    if (!coloring) return this.clusterColors.value;
    return (coloring.isContinuous ? shadeColors : categoryColors)(this.explorer.page.isDark.value);
  });

  readonly #unlabelled = computed(() => new Uint8Array(this.#places.value.x.length).fill(NO_CLUSTER));

  /** What indexes `colors`, at the step that the playhead is in or moving into. */
  readonly labels = computed(() => this.#labelsAt(this.explorer.playback.step.value));

  /** The labels being left behind, and how far the change has gone. Null when none is under way. */
  readonly fade = computed(() => {
    const { position, step } = this.explorer.playback;
    const progress = position.value - step.value + 1;
    if (progress >= 1 || this.raster.value) return null;
    const from = this.#labelsAt(step.value - 1);
    return from === this.labels.value ? null : { from, progress };
  });

  /** The run whose centres can be drawn in this plane. */
  readonly trace = computed(() => {
    const [trace, view] = [this.explorer.trace.value, this.view.value];
    if (!trace || !view || this.explorer.cut.pending.value) return null;
    if (view.isLinear) return trace.plane === view.plane ? trace : null;
    const anchors = this.explorer.bridge.watch("_anchors").value;
    if (anchors?.run !== trace.run || !trace.sizes) return null;
    const { x, y } = this.points.value;
    const centers = trace.centers.map((_, at) => (at % 2 ? y : x)[anchors.rows[at >> 1]] ?? Number.NaN);
    return { ...trace, centers, shapes: null };
  });

  readonly #weighed = computed(() => {
    const { trace, playback } = this.explorer;
    return (
      trace.value?.steps.findLast(({ certainty }, at) => certainty && at <= playback.step.value)?.certainty ??
      null
    );
  });

  /** How sure each row is of the cluster that colours it, as last weighed at or before the playhead. */
  readonly certainty = computed(() =>
    this.coloring.value || this.explorer.cut.pending.value ? null : this.#weighed.value,
  );

  /** Whether the points show Python's result, and not a step on the way to it or a cut that it has yet to make. */
  readonly showsResult = computed(() => {
    const { trace, cut, replay, playback, finalLabels } = this.explorer;
    const isAtEnd = replay.value?.labelsAt(playback.step.value) === finalLabels.value;
    return Boolean(trace.value?.sizes) && cut.pending.value === null && isAtEnd;
  });

  readonly centers = computed(() =>
    this.trace.value ? centersAt(this.trace.value, this.explorer.playback.position.value) : [],
  );

  constructor(readonly explorer: Results & { cut: Cut }) {
    this.maps = new MapChoice(explorer);
    this.glide = new Glide(explorer.page, this.view, this.#places, this.viewport);
  }

  setZoom(zoom: Zoom): void {
    this.#zoomed.value = { plane: this.view.peek()?.plane ?? "", zoom };
  }

  click(change: () => void): void {
    this.explorer.selection.click(change);
  }

  doubleClick(): void {
    this.explorer.selection.takeBackClicks();
    this.setZoom(NO_ZOOM);
  }

  showFarRows(isShown: boolean): void {
    this.showsFarRows.value = isShown;
    this.setZoom(NO_ZOOM);
  }

  zoomBy(factor: number, around?: Point): void {
    this.setZoom(this.viewport.peek().zoomed(this.zoom.peek(), factor, around));
  }

  pan(right: number, down: number): void {
    this.setZoom(this.viewport.peek().panned(this.zoom.peek(), right, down));
  }

  /** Where a row is drawn. */
  pixelOf(row: number): Point {
    return this.viewport.value.toPixels(this.points.value.x[row], this.points.value.y[row]);
  }

  /** A pixel in the axes' own units. */
  read(pixel: Point): Point {
    const axes = this.view.peek()?.axes ?? [];
    const place = this.viewport.peek().fromPixels(pixel);
    return axes.map(({ offset, factor }, axis) => offset + factor * place[axis]) as Point;
  }

  /** What is true of a row at the playhead. Before its first assignment it has no cluster, and is not noise. */
  standingOf(row: number) {
    const { cut, replay, playback, trace, silhouettes } = this.explorer;
    if (cut.pending.value !== null || trace.value?.hasFailed) return null;
    const [cluster, measured] = [replay.value?.labelsAt(playback.step.value)[row], silhouettes.value];
    if (cluster === undefined || (cluster === NO_CLUSTER && !this.showsResult.value)) return null;
    const isMeasured =
      this.showsResult.value && measured?.run === trace.value?.run && measured?.mean !== null;
    return {
      cluster,
      probability: this.#weighed.value && this.#weighed.value[row] / 255,
      silhouette:
        measured && isMeasured && cluster !== NO_CLUSTER ? measured.values[row] / measured.steps : null,
    };
  }

  /** Why the rows of a colour cannot be selected. Past the drawn rows, Python knows only its own result. */
  get pickObstacle(): string | false {
    const isUnknown = this.explorer.selection.isSampled && !this.coloring.value && !this.showsResult.value;
    return isUnknown && "With this many rows, only finished clusters can be selected.";
  }

  selectLabel(label: number, adds: boolean): void {
    const [labels, coloring] = [this.labels.peek(), this.coloring.peek()];
    const of = coloring?.space ?? this.explorer.trace.peek()?.run ?? "";
    const gesture = { kind: coloring ? "category" : "cluster", of, at: label } as const;
    this.explorer.selection.selectWhere((row) => labels[row] === label, gesture, adds);
  }

  rowNear(point: Point): number | null {
    const { x, y } = this.points.peek();
    return this.viewport.peek().nearest(x, y, point, 12);
  }

  /** The lasso in coordinates, and the rows in it. On a strip it takes every row between its ends. */
  lassoed(): { polygon: Point[]; mask: Uint8Array } {
    let polygon = this.lasso.peek().map((point) => this.viewport.peek().fromPixels(point));
    if (this.isStrip.peek()) {
      const xs = polygon.map(([x]) => x);
      const [left, right] = [Math.min(...xs), Math.max(...xs)];
      polygon = [left, right, right, left].map((x, corner) => [x, corner < 2 ? -2 : 2]);
    }
    return { polygon, mask: insidePolygon(this.points.peek().x, this.points.peek().y, polygon) };
  }

  #labelsAt(step: number): Uint8Array {
    const { cut, replay } = this.explorer;
    const labels = this.coloring.value?.codes ?? cut.preview.value?.labels ?? replay.value?.labelsAt(step);
    return labels ?? this.#unlabelled.value;
  }
}

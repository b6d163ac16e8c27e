// Every gesture of the explorer, in every state that it can be in.
import { describe, expect, test, vi } from "vitest";
import { NO_CLUSTER } from "../src/bridge/decode";
import { NO_ZOOM } from "../src/compute/viewport";
import { TreeScene } from "../src/panels/dendrogram/scene";
import { BarScene } from "../src/panels/Silhouettes";
import { groupsOf } from "../src/panels/scatter/Legend";
import { noteOf } from "../src/panels/scatter/Reading";
import { Explorer } from "../src/state/explorer";
import { connect, fakePage } from "./kernel";

const [EARLY, FINAL, NOISY] = [
  [0, 1, 1, 1, 1, 1],
  [0, 0, 0, 1, 1, 1],
  [0, 0, NO_CLUSTER, 1, 1, 1],
];
const SIZE = { width: 300, height: 300 };
const step = (kind, labels) => ({
  kind,
  change: labels && { strides: null, labels: Uint8Array.from(labels) },
});
const tally = (labels) => [0, 1].map((cluster) => labels.filter((label) => label === cluster).length);
const rowsOf = (labels, cluster) => [...labels.keys()].filter((row) => labels[row] === cluster);

/** Six rows in a line, in two groups of three. The run picks, assigns wrongly, and then rightly. */
function explore({ labels = FINAL, nRows = 6, isSaved = false } = {}) {
  const kernel = connect();
  const { publish, model, bridge } = kernel;
  if (isSaved) model.send = undefined;
  const settle = (run, values = {}) =>
    publish("_settings", {
      run,
      values: { method: "means", n_clusters: 2, map: "pca", ...values },
      methods: [
        { name: "means", hasCount: true, takesCount: true },
        { name: "cutter", isCut: true, hasCount: true, takesCount: true },
      ],
      cutter: "cutter",
      maxClusters: 6,
    });
  const [x, y] = [Float32Array.of(0, 1, 2, 10, 11, 12), Float32Array.of(0, 1, 0, 1, 0, 1)];
  const projection = { space: "a", plane: "flat", map: "pca", isLinear: true, x, y, nRows };
  const steps = [step("seed", null), step("assign", EARLY), step("assign", labels)];
  const ofRun = { space: "a", run: "first", colors: [0, 1] };
  const trace = { ...ofRun, plane: "flat", steps, sizes: tally(labels) };
  settle("first");
  publish("_projection", projection);
  publish("_trace", trace);
  publish("_names", { run: "first", names: [null, null] });
  const values = Int16Array.of(9, 8, 7, 6, 5, 4);
  publish("_silhouettes", { ...ofRun, labels: Uint8Array.from(labels), values, steps: 10, mean: 0.65 });
  const children = Uint32Array.of(0, 1, 6, 2, 3, 4, 8, 5, 7, 9);
  publish("_tree", { space: "a", tree: "ward", children, heights: Float64Array.of(1, 2, 3, 4, 9) });

  const explorer = new Explorer(bridge, fakePage());
  const [bars, tree] = [new BarScene(explorer), new TreeScene(explorer)];
  explorer.scatter.size.value = bars.size.value = tree.size.value = SIZE;
  explorer.playback.jumpTo(2);
  const selected = () => rowsOf([...(explorer.selection.mask.value ?? [])], 1);
  const { scatter } = explorer;
  return { ...kernel, explorer, scatter, bars, tree, projection, trace, settle, selected };
}

function midRun(status) {
  const view = explore();
  view.settle(null);
  view.publish("_trace", { ...view.trace, run: "next", steps: view.trace.steps.slice(0, 2), sizes: null });
  view.publish("_status", status);
  vi.advanceTimersByTime(3000);
  return view;
}

const after = (arrange, options) => () => {
  const view = explore(options);
  arrange(view);
  return view;
};

/** How to reach each state, and how what it shows differs from a finished run at rest. */
const STATES = {
  "at rest": { reach: explore },
  "mid-playback": { reach: after(({ explorer }) => explorer.playback.jumpTo(0.6)), drawn: EARLY },
  zoomed: {
    reach: after(({ scatter }) => {
      scatter.zoomBy(3, [40, 120]);
      scatter.pan(25, -10);
    }),
  },
  "mid-run": { reach: () => midRun({ stage: "Clustering" }), drawn: EARLY, isGoing: true },
  stopped: { reach: () => midRun({ stopped: true }), drawn: EARLY, awaiting: /^Stopped/ },
  "kernel busy": { reach: after(({ bridge }) => bridge.request("undo", {})) },
  "no kernel": {
    reach: after(({ bridge }) => Object.assign(bridge.isLost, { value: true })),
    awaiting: /no kernel/,
    isOffline: true,
  },
  "saved page": { reach: () => explore({ isSaved: true }), awaiting: /saved page/, isOffline: true },
  "a drawn sample": { reach: () => explore({ nRows: 2_000_000 }), selects: "select_by" },
  "noise present": { reach: () => explore({ labels: NOISY }), drawn: NOISY, result: NOISY },
  "neighbour map": {
    reach: after(({ publish, settle, projection, scatter }) => {
      const moved = { map: "neighbors", plane: "bent", isLinear: false, x: projection.x.map((x) => -3 * x) };
      settle("first", { map: "neighbors" });
      publish("_slow_map", { space: "a", projection: { ...projection, ...moved }, frame: null });
      scatter.glide.finish();
    }),
  },
};

describe.each(Object.entries(STATES))("%s", (_, state) => {
  const { reach, drawn = FINAL, result = FINAL, selects = "select", awaiting = /^Working$/ } = state;
  const { isGoing = false, isOffline = false } = state;

  /** The types of all requests that reach Python, once it answers those before them. */
  async function heard({ sent, answer }) {
    for (let answered = 0; answered < sent.length; answered++) await answer();
    return sent.map(({ type }) => type).filter((type) => !["undo", "step"].includes(type));
  }

  test("a lasso takes the rows that are drawn in it, and Python hears once", async () => {
    const view = reach();
    const { scatter, explorer } = view;
    const [x, y] = scatter.pixelOf(4);
    scatter.lasso.value = [
      [x - 5, y - 5],
      [x + 5, y - 5],
      [x, y + 5],
    ];
    explorer.selection.select(scatter.lassoed().mask, { kind: "lasso" });
    expect(await heard(view)).toEqual(isOffline ? [] : [selects]);
    expect(view.selected()).toEqual([4]);
    explorer.selection.clear();
    expect(view.selected()).toEqual([]);
  });

  test("the legend counts and selects the colours that are drawn", () => {
    const { scatter, selected } = reach();
    const listed = groupsOf(scatter).slice(0, 2);
    expect(listed.map(({ size }) => size)).toEqual(tally(drawn));
    scatter.selectLabel(0, false);
    expect(selected()).toEqual(rowsOf(drawn, 0));
  });

  test("hovering tells the cluster that is drawn, and a silhouette only of the result", () => {
    const { scatter } = reach();
    expect(scatter.rowNear(scatter.pixelOf(1))).toBe(1);
    const silhouette = drawn === EARLY ? null : 0.8;
    expect(scatter.standingOf(1)).toMatchObject({ cluster: drawn[1], silhouette });
    expect(scatter.standingOf(2).cluster).toBe(drawn[2]);
  });

  test("each click on the bars selects that cluster", () => {
    const { bars, selected } = reach();
    for (const cluster of [0, 1, 1, 0]) {
      bars.selectClusterAt([0.2, 0.8][cluster], false);
      expect(selected()).toEqual(rowsOf(result, cluster));
    }
  });

  test("a click on a branch selects its rows", () => {
    const { tree, selected } = reach();
    const { x, y, layout } = tree.geometry.value;
    tree.click(tree.nodeAt([x(layout.stems[9]), y(6)]), false);
    expect(selected()).toEqual([3, 4, 5]);
  });

  test("the cut recolours at once, and outdates the other panels", async () => {
    const view = reach();
    const { explorer, scatter } = view;
    explorer.cut.hold(3);
    explorer.cut.release();
    const [a, b, c, d, e, f] = scatter.labels.value;
    expect([a === b && b === c && d === e, new Set([a, d, f]).size]).toEqual([true, 3]);
    expect([explorer.isOutdated("first"), scatter.standingOf(0)]).toEqual([true, null]);
    expect(await heard(view)).toEqual(isOffline ? [] : ["set"]);
  });

  test("playing ends, unless more steps are coming", () => {
    const { playback } = reach().explorer;
    playback.play();
    vi.advanceTimersByTime(3000);
    expect([playback.isPlaying.value, playback.step.value]).toEqual([isGoing, playback.last.value]);
  });

  test.each([1, 2])("a double click at zoom %i resets that, and leaves the selection", async (level) => {
    const view = reach();
    const { explorer, scatter } = view;
    scatter.selectLabel(1, false);
    if (level > 1) scatter.zoomBy(level);
    for (const _ of "12") scatter.click(() => explorer.selection.clear());
    scatter.doubleClick();
    await vi.advanceTimersByTimeAsync(600);
    expect([scatter.zoom.value, view.selected()]).toEqual([NO_ZOOM, rowsOf(drawn, 1)]);
    expect(await heard(view)).toEqual(isOffline ? [] : [selects]);
  });

  test("a single click while zoomed shows at once, and reaches Python", async () => {
    const view = reach();
    view.scatter.zoomBy(2);
    view.scatter.click(() => view.scatter.selectLabel(0, false));
    expect(view.selected()).toEqual(rowsOf(drawn, 0));
    await vi.advanceTimersByTimeAsync(600);
    expect(await heard(view)).toEqual(isOffline ? [] : [selects]);
  });

  test("a click reaches Python before whatever is asked next", async () => {
    const view = reach();
    view.scatter.click(() => view.scatter.selectLabel(0, false));
    void view.bridge.request("make_cluster", { run: "first" });
    expect(await heard(view)).toEqual(isOffline ? [] : [selects, "make_cluster"]);
  });

  test("after a cut, the legend says which clusters the new ones come from", () => {
    const { explorer, scatter, publish, trace } = reach();
    publish("_names", { run: explorer.trace.value.run ?? trace.run, names: ["Left", "Right"] });
    explorer.cut.hold(3);
    explorer.cut.release();
    const names = groupsOf(scatter).map(({ name }) => name);
    const left = drawn === FINAL || !("awaiting" in state || isGoing) ? result : EARLY;
    expect(names.filter((name) => name === "Part of Right")).toHaveLength(2);
    expect(names[0]).toBe(left === FINAL ? "Left" : "New");
  });

  test("a new count shows at once, unless nothing could compute it", async () => {
    const { explorer } = reach();
    void explorer.settings.set({ n_clusters: 5 });
    await vi.advanceTimersByTimeAsync(0);
    expect([explorer.count.value, Boolean(explorer.countObstacle.value)]).toEqual([
      isOffline ? 2 : 5,
      isOffline,
    ]);
  });

  test("an empty panel promises work only if some can come", () => {
    expect(reach().explorer.awaiting("Working")).toMatch(awaiting);
  });
});

test("a row has no cluster before its first assignment, and is not called noise", () => {
  const { explorer, scatter } = explore();
  explorer.playback.jumpTo(0);
  expect(scatter.standingOf(0)).toBe(null);
});

test("a stopped picture says that it is unfinished, or of earlier settings", () => {
  expect(noteOf(STATES.stopped.reach().scatter)).toBe("unfinished clusters");
  const { scatter, explorer, settle, publish } = explore();
  publish("_status", { stopped: true });
  expect([noteOf(scatter), explorer.isOutdated("first")]).toEqual(["", false]);
  settle(null, { n_clusters: 5 });
  expect([noteOf(scatter), explorer.isOutdated("first")]).toEqual(["clusters of earlier settings", true]);
});

test("the rows of a failed method are not called noise", () => {
  const { scatter, publish, trace } = explore();
  const steps = [step("assign", Array(6).fill(NO_CLUSTER))];
  publish("_trace", { ...trace, steps, colors: [], sizes: [], hasFailed: true });
  expect([groupsOf(scatter), scatter.standingOf(0)]).toMatchObject([[{ name: "Not clustered" }], null]);
});

test("of a drawn sample, the legend selects only what Python can find among all rows", () => {
  const { scatter, explorer } = explore({ nRows: 2_000_000 });
  expect(scatter.pickObstacle).toBe(false);
  explorer.playback.jumpTo(1);
  expect(scatter.pickObstacle).toMatch(/finished clusters/);
  explorer.cut.hold(3);
  expect(scatter.pickObstacle).toMatch(/finished clusters/);
});

test("a double click on the tree leaves the selection too", () => {
  const { tree, scatter, selected } = explore();
  scatter.selectLabel(0, false);
  for (const _ of "12") tree.click(9, false);
  tree.doubleClick();
  expect(selected()).toEqual([0, 1, 2]);
});

test("a name stays while the kernel is busy, and then follows Python", async () => {
  const { explorer, answer, publish } = STATES["kernel busy"].reach();
  const names = () => explorer.names.value.names;
  void explorer.rename("first", 0, "Left");
  void explorer.rename("first", 1, "Right");
  await vi.advanceTimersByTimeAsync(3000);
  expect(names()).toEqual(["Left", "Right"]);
  await answer();
  await answer();
  expect(names()).toEqual(["Left", "Right"]);
  publish("_names", { run: "first", names: ["Left", null] });
  await answer("No.");
  expect(names()).toEqual(["Left", null]);
  publish("_names", { run: "first", names: [null, null] });
  expect(names()).toEqual([null, null]);
});

test("the silhouettes know when the scatter shows an earlier step than theirs", () => {
  const { explorer, bars } = explore();
  const aheadAt = (step) => {
    explorer.playback.jumpTo(step);
    return bars.isAheadOfPlayhead.value;
  };
  expect([0, 1, 2, Number.POSITIVE_INFINITY].map(aheadAt)).toEqual([true, true, false, false]);
});

import { describe, expect, test } from "vitest";
import { Explorer } from "../src/state/explorer";
import { connect, fakePage } from "./kernel";

const METHODS = [
  { name: "means", isCut: false, hasCount: true, takesCount: true },
  { name: "cutter", isCut: true, hasCount: true, takesCount: true },
];
const ROW = { kind: "row", of: "", at: 0 };
const mask = (...bits) => Uint8Array.from(bits);

/** Four rows, whose tree joins 0 with 1, then those with 2, then all with 3. */
function explore(nRows = 4) {
  const kernel = connect();
  const { publish } = kernel;
  const settle = (method, n_clusters) =>
    publish("_settings", {
      values: { method, n_clusters },
      methods: METHODS,
      cutter: "cutter",
      maxClusters: 250,
    });
  const finish = (isCut, count) =>
    publish("_trace", {
      space: "a",
      run: `${isCut}${count}`,
      isCut,
      steps: [],
      colors: Array(count).fill(0),
    });
  const place = (space) =>
    publish("_projection", { space, x: new Float32Array(4), y: new Float32Array(4), nRows });
  settle("means", 2);
  place("a");
  finish(false, 2);
  publish("_tree", {
    space: "a",
    children: Uint32Array.of(0, 1, 4, 2, 5, 3),
    heights: Float64Array.of(1, 2, 9),
  });
  publish("_cut_colors", [7, 5, 3, 1]);
  const { cut, selection } = new Explorer(kernel.bridge, fakePage());
  return { ...kernel, cut, selection, settle, finish, place };
}

describe("the selection", () => {
  test("shows during a gesture, and reaches Python when that ends", () => {
    const { selection, sent } = explore();
    selection.preview(mask(1, 0, 0, 0), "lasso");
    expect([selection.count.value, sent]).toEqual([1, []]);
    selection.select(mask(1, 0, 1, 0), ROW);
    expect([sent[0].type, ...new Uint8Array(sent[0].buffers[0])]).toEqual(["select", 0b101]);
  });

  test("adds to what it was before the gesture, not to each moment of it", () => {
    const { selection } = explore();
    selection.select(mask(1, 0, 0, 0), ROW);
    selection.preview(mask(0, 1, 0, 0), "lasso", true);
    selection.select(mask(0, 0, 0, 1), ROW, true);
    expect(selection.mask.value).toEqual(mask(1, 0, 0, 1));
  });

  test("ignores its own echo, and follows anyone else", () => {
    const { selection, publish, bridge } = explore();
    selection.select(mask(0, 1, 1, 0), ROW);
    publish("_selection", { space: "a", mask: mask(0b1), origin: bridge.viewId });
    expect(selection.mask.value).toEqual(mask(0, 1, 1, 0));
    publish("_selection", { space: "a", mask: mask(0b1), origin: null });
    expect([selection.mask.value, selection.source.value]).toEqual([mask(1, 0, 0, 0), "python"]);
  });

  test("waits for Python's when the rows change", () => {
    const { selection, publish, bridge, place } = explore();
    selection.select(mask(0, 1, 1, 0), ROW);
    place("b");
    expect(selection.mask.value).toBe(null);
    publish("_selection", { space: "b", mask: mask(0b11), origin: bridge.viewId });
    expect(selection.mask.value).toEqual(mask(1, 1, 0, 0));
  });

  test("of a sample sends its gesture, counts all rows, and falls back if refused", async () => {
    const { selection, sent, publish, answer } = explore(400);
    publish("_selection", { space: "a", mask: mask(0b1), count: 97, origin: null });
    selection.select(mask(0, 0, 1, 1), ROW);
    expect(sent[0]).toMatchObject({ type: "select_by", gesture: ROW });
    await answer("The plots changed.");
    expect([selection.mask.value, selection.count.value]).toEqual([mask(1, 0, 0, 0), 97]);
  });
});

describe("the cut", () => {
  test("recolours while it is held, within the tree's size, and asks nothing", () => {
    const { cut, sent } = explore();
    cut.hold(3);
    expect(cut.preview.value).toMatchObject({
      labels: mask(0, 0, 2, 1),
      colors: [7, 5, 3],
      sizes: [2, 1, 1],
    });
    for (const [asked, count] of [
      [99, 4],
      [0, 1],
    ]) {
      cut.hold(asked);
      expect(cut.count.value).toBe(count);
    }
    expect(sent).toEqual([]);
  });

  test("stays ahead until Python's clustering matches it", async () => {
    const { cut, sent, settle, finish, answer } = explore();
    cut.hold(3);
    cut.release();
    expect(sent[0].values).toEqual({ method: "cutter", n_clusters: 3 });
    settle("cutter", 3);
    await answer();
    finish(false, 3);
    expect(cut.pending.value).toBe(3);
    finish(true, 3);
    expect(cut.pending.value).toBe(null);
  });

  test("gives way when it is refused", async () => {
    const { cut, answer } = explore();
    cut.hold(3);
    cut.release();
    await answer("No.");
    expect([cut.preview.value, cut.count.value]).toEqual([null, 2]);
  });

  test("stays where it was put when there is no kernel", async () => {
    const { cut, bridge } = explore();
    bridge.isLost.value = true;
    cut.hold(3);
    cut.release();
    await new Promise(queueMicrotask);
    expect(cut.pending.value).toBe(3);
  });
});

import { signal } from "@preact/signals";
import { expect, test, vi } from "vitest";
import { Playback } from "../src/controls/playback";
import { fakePage } from "./kernel";

function playing(length, complete = true) {
  const [page, timeline, rests] = [fakePage(), signal({ length, complete }), []];
  return { playback: new Playback(page, timeline, (step) => rests.push(step)), page, timeline, rests };
}

test("playing passes between the steps, rests on the last, and then starts over", () => {
  const { playback, rests } = playing(5);
  playback.play();
  vi.advanceTimersByTime(800);
  expect([Math.floor(playback.position.value), playback.step.value]).toEqual([1, 2]);
  vi.advanceTimersByTime(2000);
  expect([playback.isPlaying.value, rests]).toEqual([false, [4]]);
  playback.play();
  expect(playback.position.value).toBe(0);
});

test("a pause rests on the step that was being moved into", () => {
  const { playback, rests } = playing(5);
  playback.play();
  vi.advanceTimersByTime(100);
  playback.pause();
  vi.advanceTimersByTime(5000);
  expect([playback.position.value, rests]).toEqual([1, [1]]);
});

test("a run that is still going is waited for", () => {
  const { playback, timeline, rests } = playing(2, false);
  playback.play();
  vi.advanceTimersByTime(5000);
  expect([playback.isPlaying.value, playback.step.value]).toEqual([true, 1]);
  timeline.value = { length: 4, complete: true };
  vi.advanceTimersByTime(5000);
  expect(rests).toEqual([3]);
});

test("quick steps add up, and stop at the ends", () => {
  const { playback, rests } = playing(4);
  for (const changes of [[1, 1], [1, 1, 1], [-1]]) {
    for (const change of changes) playback.stepBy(change);
    vi.advanceTimersByTime(1000);
  }
  expect(rests).toEqual([2, 3, 2]);
});

test("stepping back from the end of a run that was never played moves one step", () => {
  const { playback, rests } = playing(25);
  playback.jumpTo(Number.POSITIVE_INFINITY);
  for (const _ of "12") {
    playback.stepBy(-1);
    vi.advanceTimersByTime(1000);
  }
  expect(rests).toEqual([23, 22]);
});

test.each([
  ["long", (_) => {}, 2600],
  ["out of sight", (page) => Object.assign(page.isVisible, { value: false }), 400],
  ["under reduced motion", (page) => Object.assign(page, { prefersStill: true }), 0],
])("a preview that is %s ends soon", (_, arrange, milliseconds) => {
  const { playback, page } = playing(1000);
  arrange(page);
  playback.preview();
  vi.advanceTimersByTime(milliseconds);
  expect([playback.step.value, playback.isPlaying.value]).toEqual([999, false]);
});

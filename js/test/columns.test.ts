import { expect, test } from "vitest";
import { columnsOf, countScale, labelled } from "../src/compute/columns";

const LONG = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 31, 49, 50, 51, 62, 100, 150];

test("ten counts get equal columns", () => {
  for (const column of columnsOf(LONG.slice(0, 10), 300)) expect(column.width).toBeCloseTo(30);
});

test("the columns of a long range fill the width, and each holds its own count", () => {
  let edge = 0;
  for (const { left, middle, width } of columnsOf(LONG, 300)) {
    expect(left).toBeCloseTo(edge);
    edge = left + width;
    expect(left < middle && middle < edge).toBe(true);
  }
  expect(edge).toBeCloseTo(300);
});

test("the most wanted label is kept, and its neighbours give way", () => {
  expect(labelled([51, 50, 49, 1, 51, 100], countScale(150, 300), 6)).toEqual([51, 1, 100]);
});

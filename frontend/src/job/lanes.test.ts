import { expect, test } from "vitest";

import { shortened, traceOf } from "./lanes";

test("a core's own ports keep their names and every digit", () => {
  const wide = "f".repeat(64);
  const { cycles, lanes } = traceOf([
    ["cycle", "start", "x"],
    [7, 1, wide],
    [9, 0, wide],
  ]);
  expect(cycles).toEqual([7, 9]);
  expect(lanes[0]).toMatchObject({ name: "start", isBit: true, runs: [{ value: "1" }, { value: "0" }] });
  expect(lanes[1]).toEqual({ name: "x", isBit: false, runs: [{ column: 0, length: 2, value: wide }] });
});

test("a stream's word shows only while it is valid", () => {
  const { takesPackets, lanes } = traceOf([[5, 1, 1, 0, 255, 0, 1, 0, 9]]);
  expect(takesPackets).toBe(true);
  expect(lanes.map(({ runs }) => runs[0]?.value)).toEqual(["1", "1", "0", "000000ff", "0", "1", "0", ""]);
});

test("a value that is too long keeps both ends", () => {
  expect(shortened("0123456789", 10)).toBe("0123456789");
  expect(shortened("0123456789", 8)).toBe("012…6789");
});

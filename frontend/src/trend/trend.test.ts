import { expect, test } from "vitest";

import type { Schemas } from "../api/client";
import { setFigures } from "../figures/table";
import { measuresOf } from "./changes";
import { labelFilters } from "./filters";
import type { Result } from "./steps";
import { tickLabels } from "./ticks";

test("the median is shown only for a core whose time varies", () => {
  setFigures([{ name: "median_cycles", ranked: true, spread: true }] as Schemas["ListedFigure"][]);
  const shown = (max_cycles: number) =>
    measuresOf([{ cycles: 10, median_cycles: 10, max_cycles } as Result]).map(({ key }) => key);
  expect(shown(10)).not.toContain("median_cycles");
  expect(shown(11)).toContain("median_cycles");
});

test("labels on an axis stay apart", () => {
  const hash = "0123456789abcdef".repeat(2);
  expect(tickLabels(["release-1.2.0", "release-1.3.0", hash])).toEqual([
    "release-1.2.0",
    "release-1.3.0",
    "0123456789",
  ]);
  const nightly = ["01", "02"].map((day) => `nightly-build-2026-01-${day}-of-the-whole-suite`);
  expect(tickLabels(nightly)).toEqual(nightly);
  expect(tickLabels(nightly.slice(1))).toEqual(["nightly-bu…e-whole-suite"]);
});

test("a filter is a name and a value, or it is refused", () => {
  expect(labelFilters(" ")).toEqual([]);
  expect(labelFilters("branch=main, note=a,b")).toEqual(["branch=main", "note=a,b"]);
  for (const text of ["main", "=main", "branch=", "main, team=a"]) expect(labelFilters(text)).toBeNull();
});

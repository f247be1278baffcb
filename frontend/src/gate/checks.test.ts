import { expect, test } from "vitest";

import type { Schemas } from "../api/client";
import { setFigures } from "../figures/table";
import { limitOf, objections } from "./checks";
import type { Check } from "./queries";

setFigures([
  { name: "lut4", title: "LUT4" },
  { name: "ff", title: "Flip-flops" },
  { name: "bram", title: "Block RAM" },
  { name: "constant_time", title: "Constant time", type: "yes_or_no" },
] as Schemas["ListedFigure"][]);

function check(fields: Partial<Check>): Check {
  const none = { baseline: null, value: null, delta: null, delta_percent: null, allowed_percent: null };
  return { figure: "lut4", against: "baseline", verdict: "fail", reason: "", ...none, ...fields };
}

test("each check names what it had to keep to", () => {
  const checks = [0, 2, -5].map((allowed) => check({ allowed_percent: allowed }));
  checks.push(check({ figure: "fmax_mhz", against: "min", baseline: 50 }), check({ figure: "job", against: null }));
  expect(checks.map(limitOf)).toEqual(["no worse", "within +2%", "within −5%", "at least 50", ""]);
});

test("failures come first, and figures that share a reason share a line", () => {
  const checks = [
    check({ verdict: "inconclusive", reason: "another tool" }),
    check({ figure: "ff", verdict: "inconclusive", reason: "another tool" }),
    check({ figure: "cycles", verdict: "pass" }),
    check({ figure: "bram", baseline: 0, value: 1, delta: 1 }),
    check({ figure: "constant_time", baseline: 1, value: 0, delta: -1, delta_percent: -100 }),
    check({ against: "max", baseline: 600, value: 1200 }),
  ];
  expect(objections(checks)).toEqual([
    "Block RAM: 0 → 1, +1",
    "Constant time: yes → no, lost",
    "LUT4: 1,200, where the limit is at most 600",
    "LUT4; Flip-flops: another tool",
  ]);
});

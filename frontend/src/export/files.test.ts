import { expect, test } from "vitest";

import { toLatex } from "./files";

test("a LaTeX table fits the line, and its prose wraps", () => {
  const latex = toLatex({
    titles: ["Core", "Design", "Key load, cycles"],
    numeric: [false, false, true],
    texts: [["η_T", "A sentence that is far too long to be set on one line.", "÷ 2"]],
    legend: "",
    dataTitles: [],
    values: [],
  });
  expect(latex).toContain(
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n\\begin{tabular}{lp{16em}r}",
  );
  expect(latex).toContain("\\shortstack[r]{Key load,\\\\cycles}");
  expect(latex).toMatch(/^[\n -~]*$/);
});

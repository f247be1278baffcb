/** Tables and charts as files to take away. */

import Papa from "papaparse";

export type Cell = string | number | null;

export interface Sheet {
  titles: string[];
  numeric: boolean[];
  /** Exact values, and the same as they are shown. */
  values: Cell[][];
  texts: string[][];
}

export function download(name: string, extension: string, type: string, content: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = `${name.toLowerCase().replaceAll(/[^a-z0-9]+/g, "-")}.${extension}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function toCsv({ titles, values }: Sheet): string {
  // The mark makes a spreadsheet read the file as UTF-8.
  return Papa.BYTE_ORDER_MARK + Papa.unparse([titles, ...values], { escapeFormulae: /^[=+\-@\t\r]/ });
}

export function toJson({ titles, values }: Sheet): string {
  const rows = values.map((row) => Object.fromEntries(titles.map((title, i) => [title, row[i]])));
  return JSON.stringify(rows, null, 2);
}

const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "[": "{[}",
  "*": "{*}",
  µ: "$\\mu$",
  "×": "$\\times$",
  "–": "--",
  "−": "$-$",
};

function latex(text: string): string {
  return text.replaceAll(/[&%$#_{}\\~^<>|[*µ×–−]/g, (char) => LATEX[char] ?? `\\${char}`).replaceAll(/\s+/g, " ");
}

export function toLatex({ titles, numeric, texts }: Sheet): string {
  const line = (cells: string[]) => `${cells.map(latex).join(" & ")} \\\\`;
  const columns = numeric.map((right) => (right ? "r" : "l")).join("");
  const body = ["\\toprule", line(titles), "\\midrule", ...texts.map(line), "\\bottomrule"];
  return ["% Needs \\usepackage{booktabs}", `\\begin{tabular}{${columns}}`, ...body, "\\end{tabular}", ""].join("\n");
}

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-size", "font-family", "opacity"];

/** With the page's styles written into it, in the light colours that suit paper. */
export function toSvg(chart: SVGSVGElement): string {
  chart.style.colorScheme = "light";
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((element, i) => {
    const style = getComputedStyle(element);
    for (const name of PAINT) copies[i]?.setAttribute(name, style.getPropertyValue(name));
    copies[i]?.removeAttribute("href");
  });
  chart.style.colorScheme = "";
  for (const name of ["style", "fill"]) copy.removeAttribute(name);
  return new XMLSerializer().serializeToString(copy);
}

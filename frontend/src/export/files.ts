/** Tables and charts as files to take away. */

import Papa from "papaparse";

export type Cell = string | number | null;

export interface Sheet {
  titles: string[];
  numeric: boolean[];
  /** As they are shown, with their marks. */
  texts: string[][];
  legend: string;
  /** Exact values. Further columns take the place of marks. */
  dataTitles: string[];
  values: Cell[][];
}

export function download(name: string, extension: string, type: string, content: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = `${name.toLowerCase().replaceAll(/[^a-z0-9]+/g, "-")}.${extension}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function toCsv({ dataTitles, values }: Sheet): string {
  // The mark makes a spreadsheet read the file as UTF-8.
  return Papa.BYTE_ORDER_MARK + Papa.unparse([dataTitles, ...values], { escapeFormulae: /^[=+\-@\t\r]/ });
}

export function toJson({ dataTitles, values }: Sheet): string {
  const rows = values.map((row) => Object.fromEntries(dataTitles.map((title, i) => [title, row[i]])));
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
  "≥": "$\\geq$",
  "≤": "$\\leq$",
  "†": "\\dag{}",
};

function latex(text: string): string {
  return text.replaceAll(/[&%$#_{}\\~^<>|[*µ×–−≥≤†]/g, (char) => LATEX[char] ?? `\\${char}`).replaceAll(/\s+/g, " ");
}

export function toLatex({ titles, numeric, texts, legend }: Sheet): string {
  const line = (cells: string[]) => `${cells.map(latex).join(" & ")} \\\\`;
  const columns = numeric.map((right) => (right ? "r" : "l")).join("");
  const body = ["\\toprule", line(titles), "\\midrule", ...texts.map(line), "\\bottomrule"];
  const table = [`\\begin{tabular}{${columns}}`, ...body, "\\end{tabular}"];
  const note = legend ? [`\\par{\\footnotesize ${latex(legend)}}`] : [];
  return ["% Needs \\usepackage{booktabs}", ...table, ...note, ""].join("\n");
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

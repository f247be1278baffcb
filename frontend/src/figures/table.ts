/** The server's table of figures. No page is shown until it has loaded, so only an import must not read it. */

import type { Device, Schemas } from "../api/client";

type Listed = Schemas["ListedFigure"];
export type FigureKey = Listed["name"];
export type Figure = Omit<Listed, "name"> & { key: FigureKey };

let table: Figure[] = [];

export function setFigures(listed: Listed[]): Figure[] {
  return (table = listed.map(({ name, ...rest }) => ({ key: name, ...rest })));
}

export function allFigures(): Figure[] {
  return table;
}

export function figureOf(key: FigureKey): Figure {
  const found = table.find((kind) => kind.key === key);
  if (!found) throw new Error(`The server knows no figure ${key}.`);
  return found;
}

/** Those that can be plotted, and searched for. */
export function rankedFigures(): Figure[] {
  return table.filter(({ ranked }) => ranked);
}

export function figuresOn(device: Device | undefined): Figure[] {
  return rankedFigures().filter(({ families }) => !device || families.includes(device.family));
}

/** Yes is 1, and no is 0. */
export function valueOf({ key }: Figure, figures: Schemas["Figures"] | null | undefined): number | null {
  return figures?.[key] == null ? null : Number(figures[key]);
}

type Rows = (Schemas["Figures"] | null | undefined)[];

/** The sizes of LUT that these have; if none, the first. */
export function lutFigures(rows: Rows): Figure[] {
  const sizes = table.filter(({ luts }) => luts);
  const found = sizes.filter((kind) => rows.some((row) => valueOf(kind, row) !== null));
  return found.length > 0 ? found : sizes.slice(0, 1);
}

/** Without the sizes of LUT that none of the rows has. */
export function fittedTo(kinds: Figure[], rows: Rows): Figure[] {
  const sizes = lutFigures(rows);
  return kinds.filter((kind) => !kind.luts || sizes.includes(kind));
}

/** Those of every table in which cores are compared. */
export function headline(rows: Rows): Figure[] {
  return fittedTo(table, rows).filter((kind) => kind.headline);
}

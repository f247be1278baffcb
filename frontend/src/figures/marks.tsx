/** Figures in tables, with their marks. A mark goes first, so that a column's digits stay aligned. */

import type { Column, DataColumn } from "../components/Table";
import {
  BOUND,
  boundSign,
  coverageOf,
  type Figures,
  hasArea,
  isUnchecked,
  netlistText,
  ownBus,
  shownAs,
  valueText,
  whyWhole,
} from "./figures";
import "./marks.css";
import { type Figure, valueOf } from "./table";

export function Mark({ sign, title }: { sign: string; title: string }) {
  return (
    <span className="mark" title={title}>
      {sign}{" "}
    </span>
  );
}

export function NetlistMark({ figures }: { figures: Figures | undefined }) {
  if (!figures?.netlist || figures.netlist === "passed") return null;
  const coverage = figures.netlist === "random" ? "random" : coverageOf(figures);
  const title = `Netlist check: ${netlistText(figures) ?? ""}`;
  if (!coverage) return <Mark sign="†" title={title} />;
  return (
    <span className="coverage">
      <Mark sign={`(${coverage})`} title={title} />
    </span>
  );
}

export function Marked({ kind, figures }: { kind: Figure; figures: Figures | undefined }) {
  const shown = shownAs(kind, figures);
  const [value, sign] = [valueOf(shown, figures), figures && boundSign(shown, figures)];
  return (
    <>
      {kind.luts && value !== null && <NetlistMark figures={figures} />}
      {shown !== kind && (
        <Mark sign="with I/O" title={`The core ${whyWhole(figures)}, so the figure includes input and output.`} />
      )}
      {sign && <Mark sign={sign} title={BOUND} />}
      {valueText(shown, value)}
    </>
  );
}

type Read<Row> = (row: Row) => Figures | undefined;

/** A slow bus costs cycles. The page leaves it out where every core takes packets. */
export function busColumn<Row>(of: (row: Row) => Pick<Figures, "bus"> | undefined): Column<Row> {
  return {
    title: "Bus",
    value: (row) => of(row)?.bus,
    cell: (row) => <span className="bus">{of(row)?.bus ?? "–"}</span>,
    isUsual: (row) => !ownBus(of(row)),
  };
}

/** CSV and JSON files keep their numbers plain, and get the marks in columns of their own. */
export function markColumns<Row>(of: Read<Row>): DataColumn<Row>[] {
  const bound = (figures: Figures | undefined) => (figures?.fmax_mhz ? (figures.lower_bound ? "yes" : "no") : null);
  const netlist = (figures: Figures | undefined) => figures && netlistText(figures);
  return [
    { title: "Fmax is a lower bound", dataOnly: true, value: (row) => bound(of(row)) },
    { title: "Netlist check", dataOnly: true, value: (row) => netlist(of(row)) },
  ];
}

export function figureColumns<Row>(kinds: Figure[], of: Read<Row>): (Column<Row> | DataColumn<Row>)[] {
  const columns = kinds.map((kind): Column<Row> => ({
    title: kind.title,
    numeric: true,
    sortKey: kind.key,
    value: (row) => valueOf(kind, of(row)),
    cell: (row) => <Marked kind={kind} figures={of(row)} />,
  }));
  return columns.length > 0 ? [busColumn(of), ...columns, ...markColumns(of)] : [];
}

/** Explains the marks that these rows have. */
export function legendOf(rows: (Figures | undefined)[]): string {
  const sized = rows.flatMap((figures) => (figures && hasArea(figures) ? figures : []));
  return [
    sized.some(isUnchecked) && "† The netlist that was measured has not passed a check against the RTL.",
    sized.some(coverageOf) && "(n of m) The netlist was compared with the RTL on only n of the job's m cases.",
    sized.some(({ netlist }) => netlist === "random") &&
      "(random) The netlist was compared with the RTL only on random inputs.",
    rows.some((figures) => figures?.lower_bound) && `≥ ≤ ${BOUND}`,
  ]
    .filter(Boolean)
    .join(" ");
}

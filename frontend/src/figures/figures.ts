/** A result's figures, and what qualifies them, in words. */

import type { Schemas } from "../api/client";
import { figure } from "../format";
import { type Figure, figureOf, valueOf } from "./table";

/** What a row of results has, and a job has as its `figures`. */
export type Figures = Schemas["MarkedFigures"];
export type NetlistState = NonNullable<Figures["netlist"]>;

export function valueText({ type }: Figure, value: number | null): string {
  return type === "yes_or_no" && value !== null ? (value ? "yes" : "no") : figure(value);
}

export function endsOf(range: Schemas["SeedRange"] | undefined): number[] {
  return range ? [range.slowest, range.fastest] : [];
}

export function hasArea({ netlist }: Figures): boolean {
  return netlist !== null;
}

export const NETLIST_STATES: Record<NetlistState, string> = {
  passed: "passed",
  partial: "passed in part",
  random: "passed on random inputs",
  failed: "failed",
  prefix: "only a prefix",
  undecided: "no verdict",
  off: "turned off",
  pending: "pending",
  unchecked: "not checked",
};

/** "n of m", if the netlist check compared only some of the cases. */
export function coverageOf({ netlist, netlist_cases: cases, netlist_total: total }: Figures): string | null {
  return netlist === "partial" ? `${figure(cases)} of ${figure(total)}` : null;
}

export function netlistText(figures: Figures): string | null {
  const coverage = coverageOf(figures);
  return coverage ? `passed on ${coverage} cases` : figures.netlist && NETLIST_STATES[figures.netlist];
}

/** The bus of a core that has ports of its own. Null for one that takes packets, or that was not simulated. */
export function ownBus(result: Pick<Figures, "bus"> | undefined): string | null {
  return result?.bus && result.bus !== "packets" ? result.bus : null;
}

/** Why a core has no compute cycles. */
export function whyWhole(figures: Figures | undefined): string {
  return ownBus(figures) ? "has ports of its own, and may work during any step" : "works while words move";
}

/** What is shown as this figure. A core without compute cycles has only whole cycles and a whole time. */
export function shownAs(kind: Figure, figures: Figures | undefined): Figure {
  return kind.whole && figures?.[kind.key] === null && figures[kind.whole] !== null ? figureOf(kind.whole) : kind;
}

export const BOUND = "The critical path lies wholly in the shell or the port, so the core itself may be faster.";

export function isUnchecked(figures: Figures | undefined): boolean {
  return figures?.netlist != null && !["passed", "partial", "random"].includes(figures.netlist);
}

/** If Fmax is only a lower bound, so is a rate; and a time is an upper bound. */
export function boundSign({ key, better, noisy }: Figure, figures: Figures): "≥" | "≤" | null {
  if (!noisy || !figures.lower_bound || figures[key] === null) return null;
  return better === "less" ? "≤" : "≥";
}

export function figureText(kind: Figure, figures: Figures): string {
  const shown = shownAs(kind, figures);
  const parts = [boundSign(shown, figures), valueText(shown, valueOf(shown, figures)), shown !== kind && "(with I/O)"];
  return parts.filter(Boolean).join(" ");
}

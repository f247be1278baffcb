/** What can be plotted of a result, and how results differ. */

import type { Manifest, Point } from "../api/client";
import { ALL_FIGURES, type Figure, figureOf, figureText } from "../figures/figures";
import { figure, parameterText } from "../format";
import { distinct } from "../view";

export interface Axis {
  key: string;
  title: string;
  value: (point: Point) => number | null;
  /** From the slowest seed to the fastest, for a figure that depends on the clock. */
  range?: (point: Point) => [number, number] | null;
  /** 1 if less is better, -1 if more is; a parameter has none. */
  sense?: 1 | -1;
  show: (value: number) => string;
  text?: (point: Point) => string;
}

function measured(kind: Figure): Axis {
  const { key, title, sense, clocked } = kind;
  function range(point: Point): [number, number] | null {
    const { [key]: value, fmax_mhz: median, fmax_min_mhz: min, fmax_max_mhz: max } = point;
    if (value === null || !median || !min || !max) return null;
    return [value * (median / min) ** sense, value * (median / max) ** sense];
  }
  const text = (point: Point) => figureText(kind, point);
  return { key, title, sense, value: (point) => point[key], range: clocked ? range : undefined, show: figure, text };
}

export const CYCLES = measured(figureOf("cycles"));
export const FIGURES = ALL_FIGURES.map(measured);

/** Only the figures that follow from the clock have a range. */
export function isBound(axis: Axis, point: Point): boolean {
  return point.lower_bound && axis.range !== undefined;
}

/** A point's value, with its mark if it is only a bound. */
export function textOf(axis: Axis, point: Point): string {
  return axis.text?.(point) ?? axis.show(axis.value(point) ?? 0);
}

const SETTINGS = ["speed_grade", "target_mhz", "seeds", "vector_seed", "cases"] as const;

/** The parameters and settings that take more than one value among these points. */
export function varying(points: Point[], schemes: Manifest[]): Axis[] {
  const parameters = distinct(points.flatMap((point) => Object.keys(point.parameters))).map((name) => {
    const scheme = schemes.find((each) => each.name === points.find((point) => name in point.parameters)?.scheme);
    return {
      key: `parameters.${name}`,
      title: name,
      value: (point: Point) => point.parameters[name] ?? null,
      show: (value: number) => parameterText(scheme, name, value),
    };
  });
  const settings = SETTINGS.map((key) => ({ key, title: key, value: (point: Point) => point[key], show: figure }));
  return [...parameters, ...settings].filter(
    (axis) => distinct(points.map(axis.value).filter((value) => value !== null)).length > 1,
  );
}

const KINDS = {
  operations: (point: Point) => `${point.implements ?? point.scheme} ${point.operation}`,
  sets: (point: Point) => point.set,
  devices: (point: Point) => point.device,
  "speed grades": (point: Point) => (point.speed_grade === null ? "" : `grade ${point.speed_grade}`),
  checking: (point: Point) => (point.checked ? "checked" : "unchecked"),
  workloads: (point: Point) => (point.workload === "file" ? "own vectors" : "model's vectors"),
};

/** The ways in which these points are not alike, and so cannot be ranked together. */
export function unlike(points: Point[]) {
  const kinds = Object.entries(KINDS).filter(([, of]) => distinct(points.map(of).filter(Boolean)).length > 1);
  return {
    names: kinds.map(([name]) => name),
    /** Points may be ranked within a class. */
    classOf: (point: Point) => kinds.map(([, of]) => of(point)).filter(Boolean),
  };
}

/** The points that no other of their class beats on both axes: a list for each class, in order along x. */
export function paretoFronts(points: Point[], x: Axis, y: Axis): Point[][] {
  if (!x.sense || !y.sense) return [];
  const cost = (axis: Axis, point: Point) => (axis.value(point) ?? 0) * (axis.sense ?? 1);
  const { classOf } = unlike(points);
  const fronts = new Map<string, Point[]>();
  const ranked = points.filter(
    ({ status, checked, workload, stale }) => status === "succeeded" && checked && workload === "model" && !stale,
  );
  for (const point of ranked.sort((a, b) => cost(x, a) - cost(x, b) || cost(y, a) - cost(y, b))) {
    const key = classOf(point).join();
    const front = fronts.get(key) ?? [];
    const last = front.at(-1);
    const ties = last && cost(x, last) === cost(x, point) && cost(y, last) === cost(y, point);
    if (!last || ties || cost(y, point) < cost(y, last)) fronts.set(key, [...front, point]);
  }
  return [...fronts.values()];
}

/** A history, split into the trends of its cores. */

import type { Manifest, Schemas } from "../api/client";
import { parameterList } from "../format";

type Entry = Schemas["HistoryPoint"];

export interface Step {
  point: Entry;
  /** The value of the label that the trend runs over. */
  label: string;
  /** Why its figures may differ from those before it, apart from the design. */
  changes: string[];
}

export function coreOf(core: Entry | Schemas["JobSpec"], manifest: Manifest | undefined): string {
  const { scheme, operation, set, architecture, parameters, device } = core;
  return [`${scheme} ${operation}`, set, architecture, parameterList(manifest, parameters), device]
    .filter(Boolean)
    .join(" · ");
}

export function stepsOf(points: Entry[], over: string): Step[] {
  // A job that stops early runs only some tools, so each is compared with its last use.
  const last = new Map<string, string>();
  function changed(name: string, value: string | number | null): string[] {
    if (value === null) return [];
    const before = last.get(name);
    last.set(name, String(value));
    return before === undefined || before === String(value) ? [] : [`${name} ${before} → ${value}`];
  }
  return points.map((point) => ({
    point,
    label: point.labels[over] ?? "",
    changes: [
      ...Object.entries(point.tools).flatMap(([tool, version]) => changed(tool, version)),
      ...changed("vectors", point.vectors_hash?.slice(0, 7) ?? null),
      ...changed("strategy", point.lut4 === null ? null : point.strategy),
      ...(point.fmax_mhz === null
        ? []
        : [...changed("target MHz", point.target_mhz), ...changed("speed grade", point.speed_grade)]),
    ],
  }));
}

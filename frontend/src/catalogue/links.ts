import { createSearchParams } from "react-router";

import type { Point } from "../api/client";

/** Empty values are left out. */
export function pageUrl(path: string, values: Record<string, string | null | undefined>): string {
  const given = Object.entries(values).flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []));
  return given.length > 0 ? `${path}?${createSearchParams(given).toString()}` : path;
}

export function schemeUrl(name: string, device?: string): string {
  return pageUrl(`/schemes/${encodeURIComponent(name)}`, { device });
}

/** Explore, on this result and those that it competes with. */
export function rivalsUrl({ implements: bundled, scheme, operation, set, device }: Point): string {
  return pageUrl("/explore", { scheme: bundled ?? scheme, operation, set, device });
}

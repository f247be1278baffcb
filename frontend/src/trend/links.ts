import { createSearchParams } from "react-router";

import type { Job } from "../api/client";

export function trendUrl({ id, spec }: Job): string {
  return `/trends?${createSearchParams({ scheme: spec.scheme, job: id }).toString()}`;
}

import type { Job, Schemas } from "../api/client";
import type { Row } from "../components/Bars";

type Published = Schemas["Published"];

/** A bar for each published design that gives the figure. Times are cited with their device. */
export function publishedRows(job: Job, value: (entry: Published) => number | null, withDevice = true): Row[] {
  return job.published.flatMap((entry) => {
    const cited = value(entry);
    const paper = job.published.length > 1 ? `Paper: ${entry.design}` : "Paper";
    return cited === null
      ? []
      : [{ label: withDevice ? `${paper}, ${entry.device}` : paper, value: cited, published: true }];
  });
}

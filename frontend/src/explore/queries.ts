import { keepPreviousData, useQuery } from "@tanstack/react-query";

import type { ResultQuery, Schemas } from "../api/client";
import { getResults } from "../api/queries";
import { lutFigures } from "../figures/table";
import { type Asked, chooseAxes, choicesOf, figureAxes, frontBy } from "./axes";

export type Page = Schemas["PointPage"];

/** With the fronts for the plot's axes. Those that the URL leaves open depend on the results, so it may ask twice. */
async function getRanked(query: ResultQuery, asked: Asked): Promise<Page> {
  const likely = [asked.x || lutFigures([])[0]?.key, asked.y || "latency_us"].map((key) =>
    figureAxes().find((axis) => axis.key === key),
  );
  const page = await getResults({ ...query, front: frontBy(...likely) });
  const { x, y } = chooseAxes(page.points, choicesOf(page, []), asked);
  const front = frontBy(x, y);
  return front.join() === page.front.join() ? page : getResults({ ...query, front });
}

/** `version` changes when there may be new results. */
export function useRanked(query: ResultQuery, asked: Asked, version: unknown) {
  return useQuery({
    queryKey: ["results", "ranked", query, asked, version],
    queryFn: () => getRanked(query, asked),
    placeholderData: keepPreviousData,
    refetchInterval: 10_000,
  });
}

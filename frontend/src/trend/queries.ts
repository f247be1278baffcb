import { useQuery } from "@tanstack/react-query";

import { api, type HistoryQuery, unwrap } from "../api/client";

/** The history of one job's core. While it loads, that of another job never stands in for it. */
export function useCoreHistory(query: HistoryQuery & { job: string }) {
  return useQuery({
    queryKey: ["core history", query],
    queryFn: () => unwrap(api.GET("/api/v1/history", { params: { query } })),
    refetchInterval: 30_000,
  });
}

import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { api, isFinished, type Job, jobUrl, unwrap } from "./client";

export function useCatalogue() {
  return useQuery({
    queryKey: ["catalogue"],
    queryFn: async () => {
      const [schemes, devices] = await Promise.all([
        unwrap(api.GET("/api/v1/schemes")),
        unwrap(api.GET("/api/v1/devices")),
      ]);
      return { schemes, devices };
    },
  });
}

export function useHealth() {
  return useQuery({ queryKey: ["health"], queryFn: () => unwrap(api.GET("/api/v1/health")), refetchInterval: 5000 });
}

export function useJobs(query: { status?: Job["status"]; scheme?: string; limit: number; offset: number }) {
  return useQuery({
    queryKey: ["jobs", query],
    queryFn: () => unwrap(api.GET("/api/v1/jobs", { params: { query } })),
    placeholderData: keepPreviousData,
    refetchInterval: 3000,
  });
}

/** A job, kept up to date by its event stream, and the end of each stage's log. */
export function useLiveJob(id: string) {
  const queries = useQueryClient();
  const [logs, setLogs] = useState<Record<string, string>>({});
  const job = useQuery({
    queryKey: ["job", id],
    queryFn: () => unwrap(api.GET("/api/v1/jobs/{id}", { params: { path: { id } } })),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });

  const exists = job.isSuccess;
  useEffect(() => {
    if (!exists) return;
    const events = new EventSource(jobUrl(id, "events"));
    events.addEventListener("job", (event: MessageEvent<string>) => {
      const next = JSON.parse(event.data) as Job;
      queries.setQueryData(["job", id], next);
      if (isFinished(next)) events.close();
    });
    events.addEventListener("log", (event: MessageEvent<string>) => {
      const { stage, text } = JSON.parse(event.data) as { stage: string; text: string };
      setLogs((before) => ({ ...before, [stage]: text }));
    });
    return () => events.close();
  }, [id, exists, queries]);

  return { job, logs };
}

export function useCancel(id: string) {
  return useMutation({ mutationFn: () => unwrap(api.POST("/api/v1/jobs/{id}/cancel", { params: { path: { id } } })) });
}

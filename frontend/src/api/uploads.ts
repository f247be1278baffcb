import { skipToken, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, badField, type Schemas, unwrap } from "./client";

const MAX_ARCHIVE_MIB = 32;

export type UploadedDesign = Schemas["UploadedDesign"];

export function uploadUrl(digest: string): string {
  return `/api/v1/designs/${encodeURIComponent(digest)}/archive`;
}

/** It stays idle without a digest. */
export function useUpload(digest: string | null | undefined) {
  return useQuery({
    queryKey: ["upload", digest],
    queryFn: digest ? () => unwrap(api.GET("/api/v1/designs/{digest}", { params: { path: { digest } } })) : skipToken,
    staleTime: Infinity,
  });
}

/** Sends the archive that `pack` makes. */
export function useSendDesign() {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: async (pack: () => Blob | Promise<Blob>) => {
      const archive = await pack();
      if (archive.size > MAX_ARCHIVE_MIB * 2 ** 20)
        throw badField("upload", `larger than the limit of ${MAX_ARCHIVE_MIB} MiB`);
      const headers = { "Content-Type": "application/octet-stream" };
      const sent = api.POST("/api/v1/designs", { body: "", bodySerializer: () => archive, headers });
      return (await unwrap(sent)) as UploadedDesign;
    },
    onSuccess: (design) => queries.setQueryData(["upload", design.upload], design),
  });
}

import { queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, ApiError, unwrap } from "./client";

export const SESSION = ["session"];

const session = queryOptions({ queryKey: SESSION, queryFn: () => unwrap(api.GET("/api/v1/session")) });

export function useSession() {
  return useQuery({ ...session, refetchOnMount: false, retryOnMount: false });
}

/** For the app's frame. It keeps asking, so that even a page that loads nothing more learns of a revoked token. */
export function useWatchedSession() {
  return useQuery({ ...session, refetchInterval: 5000 });
}

/** Signs in with a token, or out with null. Whatever was loaded before is forgotten. */
export function useSignIn() {
  const queries = useQueryClient();
  return useMutation({
    mutationFn: async (token: string | null) => {
      const { error, response } = await (token === null
        ? api.DELETE("/api/v1/session")
        : api.POST("/api/v1/session", { body: { token } }));
      if (!response.ok) throw new ApiError(response.status, error);
    },
    onSuccess: () => queries.resetQueries(),
  });
}

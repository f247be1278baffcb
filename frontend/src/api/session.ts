import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";

import { api, ApiError, unwrap } from "./client";

export const SESSION = ["session"];

export function useSession() {
  return useQuery({ queryKey: SESSION, queryFn: () => unwrap(api.GET("/api/v1/session")) });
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

/** How every query and mutation meets a failure. */

import { MutationCache, onlineManager, QueryCache, QueryClient } from "@tanstack/react-query";

import { hasStatus, mayPass } from "./client";
import { HEALTH } from "./queries";
import { SESSION } from "./session";

export function retryFailed(queries: QueryClient) {
  void queries.refetchQueries({ type: "active", predicate: ({ state }) => state.status === "error" });
}

export function createQueries(): QueryClient {
  let serverWasAway = false;

  /** The token has been revoked, or the server has just got its first. */
  function checkSession(error: Error) {
    if (hasStatus(error, 401)) void queries.invalidateQueries({ queryKey: SESSION }, { cancelRefetch: false });
  }

  const queries: QueryClient = new QueryClient({
    queryCache: new QueryCache({
      onError: (error, { queryKey }) => {
        serverWasAway ||= queryKey[0] === HEALTH[0];
        checkSession(error);
      },
      onSuccess: (_, { queryKey }) => {
        if (!serverWasAway || queryKey[0] !== HEALTH[0]) return;
        serverWasAway = false;
        retryFailed(queries);
      },
    }),
    mutationCache: new MutationCache({ onError: checkSession }),
    // Without "always", a request would wait in silence while the browser is offline, even for a server on this machine.
    defaultOptions: {
      queries: { networkMode: "always", retry: (count, error) => mayPass(error) && count < 2 },
      mutations: { networkMode: "always" },
    },
  });
  onlineManager.subscribe(() => void queries.refetchQueries({ queryKey: HEALTH }));
  return queries;
}

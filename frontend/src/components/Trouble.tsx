import { notifyManager, type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useCallback, useLayoutEffect, useSyncExternalStore } from "react";

import { retryFailed } from "../api/cache";
import { hasStatus } from "../api/client";
import { distinct } from "../view";
import "./trouble.css";

const shownInPlace = new Set<{ error: Error }>();
const changes = new EventTarget();

/** For a component that shows a query's error itself, so that `Trouble` does not repeat it. */
export function useShownInPlace(error: Error | null) {
  useLayoutEffect(() => {
    if (!error) return;
    const entry = { error };
    shownInPlace.add(entry);
    changes.dispatchEvent(new Event("change"));
    return () => {
      shownInPlace.delete(entry);
      changes.dispatchEvent(new Event("change"));
    };
  }, [error]);
}

function unreported(queries: QueryClient): string {
  const shown = [...shownInPlace].map(({ error }) => error.message);
  const errors = queries
    .getQueryCache()
    .findAll({ type: "active" })
    .flatMap(({ state }) => state.error ?? []);
  // A 401 brings the sign-in form. After a 404, what is missing is known to be missing.
  const messages = errors.filter((error) => !hasStatus(error, 401, 404)).map(({ message }) => message);
  return distinct(messages.filter((message) => !shown.includes(message))).join(" ");
}

/** Says so whenever something on the page could not be loaded or kept up to date. */
export function Trouble() {
  const queries = useQueryClient();
  const subscribe = useCallback(
    (notify: () => void) => {
      // The cache also changes while other components render, and React forbids an update then.
      const later = notifyManager.batchCalls(notify);
      const unsubscribe = queries.getQueryCache().subscribe(later);
      changes.addEventListener("change", notify);
      return () => {
        unsubscribe();
        changes.removeEventListener("change", notify);
      };
    },
    [queries],
  );
  const messages = useSyncExternalStore(subscribe, () => unreported(queries));
  if (!messages) return null;
  return (
    <p className="notice bad trouble" role="alert">
      {messages} What is shown may be incomplete or out of date.{" "}
      <button onClick={() => retryFailed(queries)}>Try again</button>
    </p>
  );
}

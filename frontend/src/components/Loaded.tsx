import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { useShownInPlace } from "./Trouble";

/** Shows a query's data once there is some, and its progress or error until then. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  useShownInPlace(query.data === undefined ? query.error : null);
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <p className="empty">Loading…</p>;
  return (
    <p className="notice bad" role="alert">
      {query.error.message} <button onClick={() => void query.refetch()}>Try again</button>
    </p>
  );
}

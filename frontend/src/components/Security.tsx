import type { Schemas } from "../api/client";
import { Badge } from "./Badge";
import { Citation } from "./Citation";

export function Security({ security, badge = false }: { security: Schemas["Security"]; badge?: boolean }) {
  return (
    <>
      {badge && <Badge state={security.status} />} {security.summary}
      {security.citations.map((citation) => (
        <div key={citation.text}>
          <Citation citation={citation} />
        </div>
      ))}
    </>
  );
}

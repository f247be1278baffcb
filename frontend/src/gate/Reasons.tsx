import { objections } from "./checks";
import type { Check } from "./queries";

/** What kept these checks from passing, if anything did. */
export function Reasons({ checks }: { checks: Check[] }) {
  const lines = objections(checks);
  if (lines.length === 0) return null;
  return (
    <ul className="reasons">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

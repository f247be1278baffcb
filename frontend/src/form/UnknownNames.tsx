import { useSchemeProblems } from "../api/queries";
import { PARAMETER, type Unknown } from "./draft";

const KINDS: Record<string, string> = { until: "stage" };

/** A link may be to a scheme whose folder is there, but cannot be read. */
export function UnknownScheme({ name }: { name: string }) {
  const problems = useSchemeProblems().data?.filter(({ field }) => field.split("/").slice(-2).includes(name)) ?? [];
  return (
    <p className="notice bad" role="alert">
      {problems.length > 0
        ? `The scheme "${name}" cannot be read. ${problems.map(({ field, message }) => `${field}: ${message}`).join("\n")}`
        : `There is no scheme "${name}" here. Choose another.`}
    </p>
  );
}

export function UnknownNames({ unknown, onDrop }: { unknown: Unknown[]; onDrop: () => void }) {
  if (unknown.length === 0) return null;
  const named = unknown.map(
    ({ field, name }) => `${field.startsWith(PARAMETER) ? "parameter" : (KINDS[field] ?? field)} "${name}"`,
  );
  return (
    <p className="notice bad" role="alert">
      This link asks for what is not on offer: {named.join(", ")}.{" "}
      <button type="button" onClick={onDrop}>
        Go on without {unknown.length === 1 ? "it" : "them"}
      </button>
    </p>
  );
}

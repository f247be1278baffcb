import { useSession } from "../api/session";
import type { FormRequest } from "./submit";

function isJson(fileName: string): boolean {
  return fileName.toLowerCase().endsWith(".json");
}

function quoted(word: string): string {
  return /^[\w.,:=/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function commandLine(request: FormRequest, sweep: boolean, file: string | undefined): string {
  const { scheme, operation, architecture, parameters = {}, labels = {}, vectors, upload, ...rest } = request;
  const options = [
    ...Object.entries({ arch: architecture, ...rest, vectors: file ?? (vectors ? "vectors.json" : undefined) }),
    ...Object.entries(parameters).map(([name, value]) => ["param", `${name}=${String(value)}`] as const),
    ...Object.entries<string>(labels).map(([name, value]) => ["label", `${name}=${value}`] as const),
    ["server", location.origin] as const,
  ];
  const flags = options.flatMap(([name, value]) =>
    value == null ? [] : [`--${name.replace("_", "-")}`, String(value)],
  );
  if (upload) flags.push("--designs", String(scheme), "--upload");
  return ["pkbench", sweep ? "sweep" : "run", String(scheme), String(operation), ...flags].map(quoted).join(" ");
}

function curlLine(request: FormRequest, sweep: boolean, file: string | undefined, token: boolean): string {
  const bearer = token ? ` -H "Authorization: Bearer $PKBENCH_TOKEN"` : "";
  const post = `curl ${location.origin}/api/v1/${sweep ? "sweeps" : "jobs"}${bearer} -H 'Content-Type: application/json' -d`;
  const body = quoted(JSON.stringify(request));
  return file
    ? `jq ${isJson(file) ? "" : "-Rs "}--argjson job ${body} '$job + {vectors: .}' ${quoted(`./${file}`)} | ${post} @-`
    : `${post} ${body}`;
}

/** What the form would do, for a script. */
export function Commands({ read, sweep, file }: { read: () => FormRequest; sweep: boolean; file?: string }) {
  const token = useSession().data?.tokens_required ?? false;
  let lines: string[];
  try {
    lines = [commandLine(read(), sweep, file), curlLine(read(), sweep, file, token)];
  } catch (error) {
    lines = [error instanceof Error ? error.message : ""];
  }
  return (
    <details>
      <summary>The same from a terminal</summary>
      {lines.map((line) => (
        <pre key={line} className="command">
          {line}
        </pre>
      ))}
    </details>
  );
}

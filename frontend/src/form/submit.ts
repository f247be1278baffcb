import { api, badField, type Schemas, unwrap } from "../api/client";
import { type Draft, PARAMETER } from "./draft";

const MAX_FILE_MIB = 16;

/** A job's request, too, when every field has one value. */
export type FormRequest = Omit<Schemas["SweepRequest-Input"], "expect">;

function readLabels(text: string): Record<string, string> {
  const labels = new Map<string, string>();
  for (const line of text.split("\n").filter((each) => each.trim())) {
    const equals = line.indexOf("=");
    if (equals < 0) throw badField("labels", `expected name=value, found "${line}"`);
    const name = line.slice(0, equals).trim();
    if (labels.has(name)) throw badField("labels", `"${name}" is given twice`);
    labels.set(name, line.slice(equals + 1).trim());
  }
  return Object.fromEntries(labels);
}

export function isJson(fileName: string): boolean {
  return fileName.toLowerCase().endsWith(".json");
}

/** As a JSON value. JSON goes as it is, so that the server sees what parsing would hide, such as a repeated name. */
async function readVectors(file: File): Promise<string> {
  if (file.size > MAX_FILE_MIB * 2 ** 20) throw badField("vectors", `larger than the limit of ${MAX_FILE_MIB} MiB`);
  const text = await file.text();
  if (!/^[\s[]*\{/.test(text)) return JSON.stringify(`${text}\n`);
  try {
    JSON.parse(text);
  } catch (error) {
    throw badField("vectors", `not valid JSON: ${error instanceof Error ? error.message : ""}`);
  }
  return text;
}

/** Without the file's content. It throws if the labels are malformed. */
export function requestOf(draft: Draft, search: URLSearchParams, file: File | null): FormRequest {
  const text = (name: string) => search.get(name)?.trim() || undefined;
  const number = (name: string) => (Number.isFinite(Number(text(name))) ? Number(text(name)) : text(name));
  const names = (name: keyof Draft["choices"]) => draft.choices[name].chosen.join();
  const parameters = draft.parameters.flatMap(({ name }) => {
    const value = text(PARAMETER + name);
    return value ? [[name, value] as const] : [];
  });
  return {
    scheme: names("scheme"),
    operation: names("operation"),
    // A JSON file always names its set.
    set: !file ? names("set") : isJson(file.name) ? undefined : text("set"),
    architecture: names("architecture"),
    parameters: Object.fromEntries(parameters),
    device: names("device"),
    speed_grade: number("speed_grade"),
    target_mhz: number("target_mhz"),
    strategy: text("strategy") && names("strategy"),
    until: names("until"),
    seeds: number("seeds"),
    vector_seed: number("vector_seed"),
    cases: number("cases"),
    netlist_cycles: number("netlist_cycles"),
    labels: readLabels(search.get("labels") ?? ""),
    vectors: file ? undefined : text("vectors"),
    upload: text("upload"),
  };
}

async function options<Body>(body: Body, file: File | null) {
  const json = JSON.stringify(body);
  const text = file ? `${json.slice(0, -1)},"vectors":${await readVectors(file)}}` : json;
  return { body, bodySerializer: () => text };
}

export async function preview(request: FormRequest, file: File | null): Promise<Schemas["SweepPlan"]> {
  return unwrap(api.POST("/api/v1/sweeps/preview", await options(request, file)));
}

/** Returns the path of the page that shows it. */
export async function submit(request: FormRequest, file: File | null, sweep: boolean): Promise<string> {
  if (sweep) return `/sweeps/${(await unwrap(api.POST("/api/v1/sweeps", await options(request, file)))).id}`;
  const job = await unwrap(api.POST("/api/v1/jobs", await options(request as Schemas["JobRequest"], file)));
  return `/jobs/${job.id}`;
}

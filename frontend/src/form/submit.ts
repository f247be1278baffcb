import { api, ApiError, type Job, type Schemas, unwrap } from "../api/client";
import { type Draft, PARAMETER } from "./draft";

const MAX_FILE_MIB = 16;

function badField(field: string, message: string): ApiError {
  return new ApiError(422, { detail: `${field}: ${message}`, problems: [{ field, message }] });
}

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

/** The file's own text, so that the server sees what parsing would hide, such as a repeated name. */
async function readVectors(file: File): Promise<string> {
  if (file.size > MAX_FILE_MIB * 2 ** 20) throw badField("vectors", `larger than the limit of ${MAX_FILE_MIB} MiB`);
  const text = await file.text();
  try {
    JSON.parse(text);
  } catch (error) {
    throw badField("vectors", `not valid JSON: ${error instanceof Error ? error.message : ""}`);
  }
  return text;
}

export async function submit(draft: Draft, search: URLSearchParams, file: File | null): Promise<Job> {
  const number = (name: string) => (search.get(name) ? Number(search.get(name)) : undefined);
  const body: Schemas["JobRequest"] = {
    scheme: draft.scheme.name,
    operation: draft.operationName,
    set: file ? undefined : draft.set,
    architecture: draft.architectureName,
    parameters: Object.fromEntries(
      draft.parameters.flatMap(({ name }) => {
        const value = search.get(PARAMETER + name)?.trim();
        return value ? [[name, value]] : [];
      }),
    ),
    device: draft.device.name,
    speed_grade: number("speed_grade"),
    target_mhz: number("target_mhz"),
    until: draft.until,
    seeds: number("seeds"),
    vector_seed: number("vector_seed"),
    cases: number("cases"),
    labels: readLabels(search.get("labels") ?? ""),
    vectors: file ? undefined : search.get("vectors"),
  };
  const json = JSON.stringify(body);
  const text = file ? `${json.slice(0, -1)},"vectors":${await readVectors(file)}}` : json;
  return unwrap(api.POST("/api/v1/jobs", { body, bodySerializer: () => text }));
}

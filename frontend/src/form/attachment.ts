/**
 * A vector file that is attached to the form. The query string names it and this module holds its content, so it is
 * still there after Back. After a reload, or in another tab, only the name is left, and the form says so.
 */

import { randomId } from "../api/idempotency";
import { type Catalogue, FILE, readDraft } from "./draft";
import { edited, withValue } from "./edits";

const MAX_FILE_MIB = 16;
const KEPT_FILES = 8;
const NAMES = ["scheme", "operation", "set"] as const;

export interface Attachment {
  name: string;
  /** Its content as a JSON value. */
  json: string;
  /** The scheme, operation, set and parameters that it states, all in lower case. */
  states: Map<string, string>;
  /** Why it cannot be sent. */
  fault?: string;
}

const held = new Map<string, Attachment>();

function folded(value: unknown): [string, unknown][] {
  return Object.entries(value ?? {}).map(([name, item]) => [name.trim().toLowerCase(), item]);
}

function statements(pairs: [string, unknown][]): Map<string, string> {
  const plain = pairs.filter(([, value]) => typeof value === "string" || typeof value === "number");
  return new Map(plain.map(([name, value]) => [name.trim().toLowerCase(), String(value).trim().toLowerCase()]));
}

/** Such as `[set = n20, n = 20]`. */
function headersOf(rsp: string): [string, string][] {
  const settings = [...rsp.matchAll(/^[ \t]*\[([^\r\n#]*)\][ \t]*(?:#.*)?$/gm)].flatMap(([, all = ""]) =>
    all.split(","),
  );
  return settings.map((each) => each.split("=")).flatMap(([name = "", value]) => (value ? [[name, value]] : []));
}

function unusable(name: string, fault: string): Attachment {
  return { name, json: "", states: new Map(), fault };
}

export async function readAttachment(file: File): Promise<Attachment> {
  const { name } = file;
  if (file.size > MAX_FILE_MIB * 2 ** 20) return unusable(name, `larger than the limit of ${MAX_FILE_MIB} MiB`);
  try {
    const text = await file.text();
    if (!/^[\s[]*\{/.test(text))
      return { name, json: JSON.stringify(`${text}\n`), states: statements(headersOf(text)) };
    const members = folded(JSON.parse(text));
    // JSON goes as it is, so that the server sees what parsing would hide, such as a repeated name.
    return { name, json: text, states: statements([...folded(new Map(members).get("parameters")), ...members]) };
  } catch (error) {
    return unusable(name, error instanceof SyntaxError ? `not valid JSON: ${error.message}` : "it cannot be read");
  }
}

export function attachmentOf(search: URLSearchParams): Attachment | null {
  const id = search.get(FILE);
  if (!id) return null;
  const name = id.slice(id.indexOf("/") + 1);
  return held.get(id) ?? unusable(name, `${name} is no longer attached. Attach it again, or use the model.`);
}

/** The form turns to the core that the file is for. If there is none such, the server will refuse the file. */
export function withAttachment(search: URLSearchParams, file: Attachment, catalogue: Catalogue, sweep: boolean) {
  const id = `${randomId().slice(0, 8)}/${file.name}`;
  held.set(id, file);
  for (const old of [...held.keys()].slice(0, -KEPT_FILES)) held.delete(old);

  let next = withValue(withValue(search, "vectors", "", sweep), FILE, id, sweep);
  for (const field of NAMES) {
    const { options, chosen } = readDraft(next, catalogue, sweep).choices[field];
    const stated = file.states.get(field);
    if (stated === undefined || stated === chosen.join()) continue;
    if (!options.includes(stated)) break;
    next = edited(next, field, stated, catalogue, sweep);
  }
  return next;
}

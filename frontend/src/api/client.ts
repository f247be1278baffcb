import createClient from "openapi-fetch";

import { submitOnce } from "./idempotency";
import type { components, paths } from "./schema";
import { faultOf } from "./wording";

export type Schemas = components["schemas"];
export type Job = Schemas["Job"];
export type Manifest = Schemas["Manifest"];
export type Point = Schemas["Point"];
export type ResultQuery = NonNullable<paths["/api/v1/results"]["get"]["parameters"]["query"]>;
export type HistoryQuery = NonNullable<paths["/api/v1/history"]["get"]["parameters"]["query"]>;
export type Device = Schemas["Device"];

/** What a proxy or the server answers while something behind it restarts. */
const AWAY = [502, 503, 504];

export async function reach(request: Request): Promise<Response> {
  try {
    return await fetch(request);
  } catch (cause) {
    if (request.signal.aborted) throw cause;
    throw new Error(navigator.onLine ? "The server cannot be reached." : "You are offline.", { cause });
  }
}

export const api = createClient<paths>({ fetch: (request) => submitOnce(request, reach) });

function messageOf(status: number, body: Partial<Schemas["Error"]> | undefined): string {
  const faults = body?.problems?.map(faultOf) ?? [];
  if (faults.length > 0) return faults.map(({ title, text }) => `${title}: ${text}`).join("\n");
  const advice = AWAY.includes(status) ? " It may be restarting." : "";
  return body?.detail ?? `The server answered with status ${status}.${advice}`;
}

export class ApiError extends Error {
  readonly status: number;
  readonly problems: Schemas["Problem"][];

  constructor(status: number, body: Partial<Schemas["Error"]> | undefined) {
    super(messageOf(status, body));
    this.status = status;
    this.problems = body?.problems ?? [];
  }
}

/** Whether asking again may help. Any other answer from the server is final. */
export function mayPass(error: Error): boolean {
  return !(error instanceof ApiError) || AWAY.includes(error.status);
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** A fault that is found before anything is sent, in the form that the server would give it. */
export function badField(field: string, message: string): ApiError {
  return new ApiError(422, { detail: `${field}: ${message}`, problems: [{ field, message }] });
}

/** The data of a call, or its error thrown. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: Schemas["Error"]; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (data === undefined) throw new ApiError(response.status, error);
  return data;
}

export function isFinished(job: Job): boolean {
  return job.status !== "queued" && job.status !== "running";
}

export function jobUrl(id: string, ...rest: string[]): string {
  return `/api/v1/jobs/${[id, ...rest].map(encodeURIComponent).join("/")}`;
}

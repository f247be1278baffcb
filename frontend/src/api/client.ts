import createClient from "openapi-fetch";

import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Job = Schemas["Job"];
export type Manifest = Schemas["Manifest"];
export type Point = Schemas["Point"];
export type ResultQuery = NonNullable<paths["/api/v1/results"]["get"]["parameters"]["query"]>;
export type HistoryQuery = NonNullable<paths["/api/v1/history"]["get"]["parameters"]["query"]>;
export type Device = Schemas["Device"];

export const api = createClient<paths>();

export class ApiError extends Error {
  readonly status: number;
  readonly problems: Schemas["Problem"][];

  constructor(status: number, body: Partial<Schemas["Error"]> | undefined) {
    super(body?.detail ?? `The server answered with status ${status}.`);
    this.status = status;
    this.problems = body?.problems ?? [];
  }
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

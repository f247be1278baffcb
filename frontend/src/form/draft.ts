/** The job form's state. It lives in the page's query string, so that a filled form can be shared. */

import type { Device, Manifest, Schemas } from "../api/client";
import { parameterValue } from "../format";

export const PARAMETER = "parameters.";
export const STAGES: Schemas["JobSpec"]["until"][] = ["simulate", "synthesize", "route"];

export interface ParameterField {
  name: string;
  parameter: Schemas["Parameter"];
  preset: string;
}

export interface Draft {
  scheme: Manifest;
  operationName: string;
  operation: Schemas["Operation"];
  set: string;
  architectureName: string;
  architecture: Schemas["Architecture"];
  device: Device;
  until: Schemas["JobSpec"]["until"];
  parameters: ParameterField[];
}

/** The entry that the query string names, else the first. */
function pick<T>(entries: [string, T][], wanted: string | null): [string, T] {
  const entry = entries.find(([name]) => name === wanted) ?? entries[0];
  if (!entry) throw new Error("The catalogue is empty.");
  return entry;
}

function byName<T extends { name: string }>(items: T[]): [string, T][] {
  return items.map((item) => [item.name, item]);
}

export function readDraft(search: URLSearchParams, schemes: Manifest[], devices: Device[]): Draft {
  const [, scheme] = pick(byName(schemes), search.get("scheme"));
  const [operationName, operation] = pick(Object.entries(scheme.operations), search.get("operation"));
  const [set, values] = pick(Object.entries(scheme.sets), search.get("set") ?? scheme.default_set);
  const [architectureName, architecture] = pick(Object.entries(operation.architectures), search.get("architecture"));
  const [, device] = pick(byName(devices), search.get("device"));
  const until = STAGES.find((stage) => stage === search.get("until")) ?? "route";
  const field = (name: string, parameter: Schemas["Parameter"], preset = 0) => ({
    name,
    parameter,
    preset: parameterValue(parameter, preset),
  });
  const parameters = [
    ...Object.entries(scheme.parameters).map(([name, parameter]) => field(name, parameter, values[name])),
    ...Object.entries(architecture.parameters).map(([name, knob]) =>
      field(name, knob, knob.set_defaults[set] ?? knob.default),
    ),
  ];
  return { scheme, operationName, operation, set, architectureName, architecture, device, until, parameters };
}

// The fields whose meaning goes with another field's value.
const DEPENDENTS: Record<string, string[]> = {
  scheme: ["operation", "set", "architecture", PARAMETER],
  operation: ["architecture", PARAMETER],
  set: [PARAMETER],
  device: ["speed_grade", "target_mhz"],
};

export function withValue(search: URLSearchParams, name: string, value: string): URLSearchParams {
  const kept = [...search].filter(([key]) => !DEPENDENTS[name]?.some((prefix) => key.startsWith(prefix)));
  const next = new URLSearchParams(kept);
  if (value === "") next.delete(name);
  else next.set(name, value);
  return next;
}

export function draftOf(spec: Schemas["JobSpec"], scheme: Manifest | undefined): URLSearchParams {
  const { parameters, labels, ...rest } = spec;
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(rest)) if (value !== null) search.set(name, String(value));
  for (const [name, value] of Object.entries(parameters)) {
    search.set(PARAMETER + name, parameterValue(scheme?.parameters[name], value));
  }
  const lines = Object.entries(labels).map(([name, value]) => `${name}=${value}`);
  if (lines.length > 0) search.set("labels", lines.join("\n"));
  return search;
}

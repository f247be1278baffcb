import type { Schemas } from "../api/client";

type State =
  | Schemas["Stage"]["status"]
  | Schemas["Sweep"]["status"]
  | Schemas["Security"]["status"]
  | Schemas["Check"]["verdict"]
  | "accepted"
  | "unchecked";

const TONES: Partial<Record<State, string>> = {
  succeeded: "good",
  finished: "good",
  current: "good",
  pass: "good",
  running: "active",
  accepted: "active",
  historical: "warn",
  obsolete: "warn",
  inconclusive: "warn",
  unchecked: "warn",
  failed: "bad",
  broken: "bad",
  fail: "bad",
};

export function Badge({ state, text = state, title }: { state: State; text?: string; title?: string }) {
  return (
    <span className={`badge ${TONES[state] ?? ""}`} title={title}>
      {text}
    </span>
  );
}

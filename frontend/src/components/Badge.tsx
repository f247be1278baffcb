import type { Schemas } from "../api/client";

type State = Schemas["Stage"]["status"] | Schemas["Sweep"]["status"] | Schemas["Security"]["status"];

const TONES: Partial<Record<State, string>> = {
  succeeded: "good",
  finished: "good",
  current: "good",
  running: "active",
  historical: "warn",
  obsolete: "warn",
  failed: "bad",
  broken: "bad",
};

export function Badge({ state, text = state }: { state: State; text?: string }) {
  return <span className={`badge ${TONES[state] ?? ""}`}>{text}</span>;
}

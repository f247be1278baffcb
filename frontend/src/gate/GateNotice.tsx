import { Link } from "react-router";

import type { Job, Schemas } from "../api/client";
import { dateTime } from "../format";
import { type Gate, useGate, type Verdict } from "./queries";
import { Reasons } from "./Reasons";

const OUTCOMES: Record<Verdict, [tone: string, words: string]> = {
  pass: ["good", "This job passed its gate."],
  fail: ["bad", "This job failed its gate."],
  inconclusive: ["warn", "Its gate could not judge this job."],
};

/** A job's gate. A verdict can come after the job's last event, and an acceptance at any time. */
export function useGateOf(job: Job) {
  const gate = useGate(job.gate?.id).data;
  const entry = gate?.entries.find(({ job_id: id }) => id === job.id);
  const mark = gate?.jobs.find(({ id }) => id === job.id)?.gate ?? job.gate;
  return { gate, mark: mark && { ...mark, job_verdict: entry?.verdict ?? job.gate?.job_verdict ?? null } };
}

interface Props {
  job: Job;
  mark: Schemas["GateMark"];
  /** An imported job's gate is on another server. */
  gate: Gate | undefined;
}

export function GateNotice({ job, mark, gate }: Props) {
  const [tone, words] = mark.job_verdict ? OUTCOMES[mark.job_verdict] : ["", "A gate will judge this job."];
  const isOutweighed = mark.job_verdict === "pass" && mark.verdict !== null && mark.verdict !== "pass";
  const checks = gate?.entries.find(({ job_id: id }) => id === job.id)?.checks ?? [];
  // The page shows a failure of the job itself just below.
  const ofFigures = checks.filter(({ figure }) => figure !== "job");
  return (
    <div className={`notice ${isOutweighed ? "warn" : tone}`}>
      {isOutweighed ? "This job passed its checks, but another job of its gate did not." : words}{" "}
      {mark.accepted_at && `The gate was accepted on ${dateTime(mark.accepted_at)}. `}
      {gate && <Link to={`/gates/${gate.id}`}>See the gate</Link>}
      <Reasons checks={ofFigures} />
    </div>
  );
}

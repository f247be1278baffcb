import { Link } from "react-router";

import type { Job, Schemas } from "../api/client";
import { Badge } from "../components/Badge";
import "./gate.css";

interface Props {
  status: Job["status"];
  /** In place of the status. */
  text?: string;
  gate: Schemas["GateMark"] | null;
}

/** A job's status. One that its gate did not pass is never green, though its tools succeeded. */
export function JobStatus({ status, text = status, gate }: Props) {
  const verdict = gate?.job_verdict;
  if (!gate || !verdict || verdict === "pass") return <Badge state={status} text={text} />;
  return (
    <span className="badges">
      {status !== "succeeded" && <Badge state={status} text={text} />}{" "}
      <Link to={`/gates/${gate.id}`}>
        <Badge state={verdict} text={verdict === "fail" ? "failed its gate" : "gate inconclusive"} />
      </Link>{" "}
      {gate.accepted_at && <Badge state="accepted" />}
    </span>
  );
}

export function GateVerdict({ gate }: { gate: Pick<Schemas["GateHead"], "verdict" | "accepted_at"> }) {
  return (
    <span className="badges">
      <Badge state={gate.verdict ?? "running"} /> {gate.accepted_at && <Badge state="accepted" />}
    </span>
  );
}

import type { ReactNode } from "react";

import type { Job, Schemas } from "../api/client";
import { Facts } from "../components/Table";
import { Differences, Excerpt, placeOf } from "./Differences";
import { Message } from "./Message";

/** In characters. */
const FOLDED_FROM = 600;

const TITLES: Record<Schemas["Failure"]["kind"], string> = {
  wrong_result: "Wrong result",
  does_not_fit: "Does not fit",
  timeout: "Timed out",
  tool_error: "Tool error",
  worker_lost: "Worker lost",
};

function text(value: Schemas["Mismatch"]["expected"]): string {
  if (typeof value === "string") return value;
  const lines = Object.entries(value).map(([name, item]) => `${name} = ${JSON.stringify(item).replaceAll('"', "")}`);
  return lines.join("\n");
}

function Folded({ isLong, label, children }: { isLong: boolean; label: string; children: ReactNode }) {
  if (!isLong) return children;
  return (
    <details>
      <summary>{label}</summary>
      {children}
    </details>
  );
}

function Mismatch({ job, mismatch }: { job: Job; mismatch: Schemas["Mismatch"] }) {
  const input = text(mismatch.input);
  const texts = { expected: text(mismatch.expected), actual: text(mismatch.actual) };
  const listed = job.wrong_cases?.listed.find(
    ({ group, index }) => group === mismatch.group && index === mismatch.index,
  );
  const difference = listed?.difference;
  // They are run only once the job's own cases have passed.
  const amongSecrets = "secret-vectors.json" in job.artifacts;
  const output = (side: "expected" | "actual", other: "expected" | "actual") => (
    <>
      {difference && (
        <pre>
          <Excerpt {...{ difference, side }} />
        </pre>
      )}
      <Folded isLong={Boolean(difference) || texts[side].length > FOLDED_FROM} label={`All of the ${side} output`}>
        <Differences value={texts[side]} other={texts[other]} />
      </Folded>
    </>
  );
  return (
    <Facts
      rows={[
        ["Case", `${mismatch.name} (group ${mismatch.group}, index ${mismatch.index}), run ${mismatch.run}`],
        ["Found by", amongSecrets && "the comparison of secrets, whose cases are in secret-vectors.json"],
        [
          "Start state",
          mismatch.start !== "random" && `all ${mismatch.start}: every register and memory held them before reset`,
        ],
        ["Chip", mismatch.chip > 0 && `${mismatch.chip}; the values below are its share of the output`],
        [
          "Input",
          <Folded isLong={input.length > FOLDED_FROM} label={`All of ${Object.keys(mismatch.input).join(", ")}`}>
            <pre>{input}</pre>
          </Folded>,
        ],
        ["First difference", difference && placeOf(difference)],
        ["Expected", output("expected", "actual")],
        ["Actual", output("actual", "expected")],
      ]}
    />
  );
}

export function FailureNotice({ job, failure }: { job: Job; failure: Schemas["Failure"] }) {
  return (
    <div className="notice bad" role="alert">
      <strong>{TITLES[failure.kind]}.</strong>{" "}
      {failure.mismatch ? (
        <Mismatch job={job} mismatch={failure.mismatch} />
      ) : (
        <Message job={job} text={failure.message} />
      )}
    </div>
  );
}

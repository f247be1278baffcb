import type { Schemas } from "../api/client";
import { Facts } from "../components/Table";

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

/** Marks the characters that differ from the other text, where the two line up. */
export function Differences({ value, other }: { value: string; other: string }) {
  if (value.length !== other.length) return <pre>{value}</pre>;
  return <pre>{Array.from(value, (char, i) => (char === other[i] ? char : <mark key={i}>{char}</mark>))}</pre>;
}

function Mismatch({ mismatch }: { mismatch: Schemas["Mismatch"] }) {
  const [expected, actual] = [text(mismatch.expected), text(mismatch.actual)];
  return (
    <Facts
      rows={[
        ["Case", `${mismatch.name} (group ${mismatch.group}, index ${mismatch.index}), run ${mismatch.run}`],
        [
          "Start state",
          mismatch.start !== "random" && `all ${mismatch.start}: every register and memory held them before reset`,
        ],
        ["Chip", mismatch.chip > 0 && `${mismatch.chip}; the values below are its share of the output`],
        ["Input", <pre>{text(mismatch.input)}</pre>],
        ["Expected", <Differences value={expected} other={actual} />],
        ["Actual", <Differences value={actual} other={expected} />],
      ]}
    />
  );
}

export function FailureNotice({ failure }: { failure: Schemas["Failure"] }) {
  return (
    <div className="notice bad" role="alert">
      <strong>{TITLES[failure.kind]}.</strong>{" "}
      {failure.mismatch ? <Mismatch mismatch={failure.mismatch} /> : failure.message}
    </div>
  );
}

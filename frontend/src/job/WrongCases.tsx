import type { Job, Schemas } from "../api/client";
import { type Column, Table } from "../components/Table";
import { figure } from "../format";
import { Differences } from "./FailureNotice";

type WrongCase = Schemas["WrongCase"];

function how({ run, start, chip }: WrongCase): string {
  return [run, start !== "random" && `from all ${start}`, chip > 0 && `on chip ${chip}`].filter(Boolean).join(", ");
}

function output(title: string, own: "expected" | "actual", other: "expected" | "actual"): Column<WrongCase> {
  return {
    title,
    cell: (row) => (
      <div className="prose">
        <Differences value={row[own]} other={row[other]} />
      </div>
    ),
  };
}

const COLUMNS: Column<WrongCase>[] = [
  { title: "Case", cell: ({ name }) => name },
  { title: "Group", cell: ({ group }) => group },
  { title: "Index", cell: ({ index }) => index },
  output("Expected", "expected", "actual"),
  output("Actual", "actual", "expected"),
  { title: "First wrong when run", cell: (row) => <div className="prose">{how(row)}</div> },
];

/** Left out where the failure's notice already shows the only one. */
export function WrongCases({ job: { wrong_cases: wrong, failure } }: { job: Job }) {
  if (!wrong || !failure || (wrong.count === 1 && failure.mismatch)) return null;
  return (
    <section>
      <h2>
        {figure(wrong.count)} wrong {wrong.count === 1 ? "case" : "cases"}
      </h2>
      {wrong.count > wrong.listed.length && <p className="muted">These are the first {wrong.listed.length}.</p>}
      <Table name="Wrong cases" columns={COLUMNS} rows={wrong.listed} />
    </section>
  );
}

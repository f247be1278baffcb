import { Link } from "react-router";

import type { Schemas } from "../api/client";
import { Loaded } from "../components/Loaded";
import { Pager, usePage } from "../components/Pager";
import { SearchBox, useSearch } from "../components/SearchBox";
import { ANY, Select } from "../components/Select";
import { type Column, Table } from "../components/Table";
import { counted, dateTime, labelList, shortLabel } from "../format";
import { useGates, VERDICTS } from "../gate/queries";
import { GateVerdict } from "../gate/Status";
import { useView } from "../view";

type Head = Schemas["GateHead"];

const PAGE_SIZE = 50;
const MAX_NAMED = 3;
const STATES = [...VERDICTS, "running" as const];

/** Those that did not pass, if any. */
function Jobs({ entries }: Head) {
  const objecting = entries.filter(({ verdict }) => verdict === "fail" || verdict === "inconclusive");
  const named = (objecting.length > 0 ? objecting : entries).slice(0, MAX_NAMED);
  return (
    <div className="prose wrap">
      {named.map(({ name, job_id: id, verdict }) => (
        <div key={id}>
          <Link to={`/jobs/${id}`}>{name}</Link>
          {objecting.length > 0 && entries.length > 1 && <span className="muted"> {verdict}</span>}
        </div>
      ))}
      {entries.length > named.length && (
        <div className="muted">and {counted(entries.length - named.length, "other job")}</div>
      )}
    </div>
  );
}

const COLUMNS: Column<Head>[] = [
  {
    title: "Gate",
    cell: ({ id, labels: { commit, ...others } }) => (
      <div className="labelled wrap">
        <Link to={`/gates/${id}`}>{commit ? `commit ${shortLabel(commit)}` : id}</Link>
        <div className="muted">{labelList(others)}</div>
      </div>
    ),
  },
  { title: "Verdict", cell: (gate) => <GateVerdict gate={gate} /> },
  { title: "Jobs", cell: (gate) => <Jobs {...gate} /> },
  { title: "Submitted", cell: (gate) => <span className="nowrap">{dateTime(gate.created_at)}</span> },
];

export function GateListPage() {
  const view = useView();
  const search = useSearch();
  const verdict = STATES.find((each) => each === view.get("verdict"));
  const { limit, offset } = usePage(PAGE_SIZE);
  return (
    <>
      <title>Gates · pkbench</title>
      <h1>Gates</h1>
      <p className="muted">A gate runs a suite of jobs for a commit, and judges them against baselines and limits.</p>
      <div className="row">
        <SearchBox />
        <Select
          label="Verdict"
          value={verdict ?? ""}
          options={[ANY, ...STATES]}
          onChange={(next) => view.set({ verdict: next, page: "" })}
        />
      </div>
      <Loaded query={useGates({ search, verdict, limit, offset })}>
        {({ gates, total }) =>
          total > 0 ? (
            <section>
              <Table name="Gates" rows={gates} columns={COLUMNS} />
              <Pager size={PAGE_SIZE} total={total} />
            </section>
          ) : (search ?? verdict) ? (
            <p className="empty">No gate matches.</p>
          ) : (
            <p className="empty">
              No gate has run here yet. In your core’s folder, or in CI, run
              <br />
              <code>
                pkbench gate gate.toml --server {location.origin} --upload --baseline-label branch=main --label branch=…
                --label commit=…
              </code>
            </p>
          )
        }
      </Loaded>
    </>
  );
}

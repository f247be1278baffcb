import { Link, useSearchParams } from "react-router";

import type { Job } from "../api/client";
import { useCatalogue, useJobs } from "../api/queries";
import { Badge } from "../components/Badge";
import { Loaded } from "../components/Loaded";
import { type Column, Table } from "../components/Table";
import { dateTime, devices, figure, pairs } from "../format";

const PAGE_SIZE = 50;
const STATUSES: Job["status"][] = ["queued", "running", "succeeded", "failed", "cancelled"];

function allChips({ utilization }: Job, resource: "lut4" | "bram"): string {
  return figure(utilization && utilization.chips * utilization[resource].used);
}

const COLUMNS: Column<Job>[] = [
  {
    title: "Job",
    cell: ({ id, spec }) => (
      <>
        <Link to={`/jobs/${id}`} className="nowrap">
          {spec.scheme} {spec.operation}
        </Link>
        {spec.vectors && <div className="muted">own vectors</div>}
        <div className="muted wrap">{pairs(spec.labels)}</div>
      </>
    ),
  },
  { title: "Set", cell: (job) => job.spec.set },
  { title: "Architecture", cell: (job) => job.spec.architecture },
  { title: "Device", cell: (job) => <span className="nowrap">{devices(job)}</span> },
  { title: "Status", cell: (job) => <Badge state={job.status} text={job.failure?.kind.replaceAll("_", " ")} /> },
  { title: "Cycles", numeric: true, cell: (job) => figure(job.simulation?.cycles?.mean) },
  { title: "LUT4", numeric: true, cell: (job) => allChips(job, "lut4") },
  { title: "Block RAM", numeric: true, cell: (job) => allChips(job, "bram") },
  { title: "Fmax, MHz", numeric: true, cell: (job) => job.timing?.fmax_mhz.median.toFixed(1) ?? "–" },
  { title: "Latency, µs", numeric: true, cell: (job) => figure(job.performance?.latency_us) },
  { title: "Submitted", cell: (job) => <span className="nowrap">{dateTime(job.created_at)}</span> },
];

export function JobListPage() {
  const [search, setSearch] = useSearchParams();
  const status = STATUSES.find((each) => each === search.get("status"));
  const scheme = search.get("scheme") ?? undefined;
  const page = Math.max(1, Number.parseInt(search.get("page") ?? "") || 1);
  const jobs = useJobs({ status, scheme, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE });
  const schemes = useCatalogue().data?.schemes.map(({ name }) => name) ?? [];

  function choose(name: string, value: string) {
    const next = new URLSearchParams(search);
    next.delete("page");
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next);
  }

  const filter = (label: string, name: string, value: string | undefined, options: string[]) => (
    <label>
      {label}{" "}
      <select value={value ?? ""} onChange={(event) => choose(name, event.target.value)}>
        <option value="">all</option>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );

  return (
    <>
      <title>Jobs · pkbench</title>
      <h1>Jobs</h1>
      <div className="row">
        {filter("Scheme", "scheme", scheme, schemes)}
        {filter("Status", "status", status, STATUSES)}
      </div>
      <Loaded query={jobs}>
        {({ jobs, total }) =>
          total === 0 ? (
            <p className="empty">
              {(status ?? scheme) ? "No job matches." : "No job has been run yet."} <Link to="/new">Start one.</Link>
            </p>
          ) : (
            <section>
              <Table columns={COLUMNS} rows={jobs} />
              <div className="row">
                <button disabled={page === 1} onClick={() => choose("page", String(page - 1))}>
                  Newer
                </button>
                <button disabled={page * PAGE_SIZE >= total} onClick={() => choose("page", String(page + 1))}>
                  Older
                </button>
                <span className="muted">
                  {figure(total)} in all; page {page} of {Math.ceil(total / PAGE_SIZE)}
                </span>
              </div>
            </section>
          )
        }
      </Loaded>
    </>
  );
}

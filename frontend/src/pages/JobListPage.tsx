import { Link } from "react-router";

import type { Job } from "../api/client";
import { useCatalogue, useJobs } from "../api/queries";
import { CompareLink, usePicking } from "../compare/picking";
import { Badge } from "../components/Badge";
import { Loaded } from "../components/Loaded";
import { Pager, usePage } from "../components/Pager";
import { ANY, Select } from "../components/Select";
import { type Column, type DataColumn, Table } from "../components/Table";
import { figuresOf, HEADLINE } from "../figures/figures";
import { figureColumns, legendOf } from "../figures/marks";
import { dateTime, devices, pairs } from "../format";
import { useView } from "../view";

const PAGE_SIZE = 50;
const STATUSES: Job["status"][] = ["queued", "running", "succeeded", "failed", "cancelled"];

const COLUMNS: (Column<Job> | DataColumn<Job>)[] = [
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
  ...figureColumns(HEADLINE, figuresOf),
  { title: "Submitted", cell: (job) => <span className="nowrap">{dateTime(job.created_at)}</span> },
];

export function JobListPage() {
  const view = useView();
  const status = STATUSES.find((each) => each === view.get("status"));
  const scheme = view.get("scheme") || undefined;
  const { limit, offset } = usePage(PAGE_SIZE);
  const jobs = useJobs({ status, scheme, limit, offset });
  const schemes = useCatalogue().data?.schemes.map(({ name }) => name) ?? [];
  const picking = usePicking<Job>();

  const filter = (label: string, name: string, value: string | undefined, options: string[]) => (
    <Select
      label={label}
      value={value ?? ""}
      options={[ANY, ...options]}
      onChange={(next) => view.set({ [name]: next, page: "" })}
    />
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
              <CompareLink />
              <Table name="Jobs" columns={[picking, ...COLUMNS]} rows={jobs} legend={legendOf(jobs.map(figuresOf))} />
              <Pager size={PAGE_SIZE} total={total} />
            </section>
          )
        }
      </Loaded>
    </>
  );
}

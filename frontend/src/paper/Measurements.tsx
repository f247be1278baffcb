import { Link } from "react-router";

import type { Manifest, Point, Schemas } from "../api/client";
import { useMeasurements, useSubmit } from "../api/queries";
import { Badge } from "../components/Badge";
import { Bars, type Row as Bar } from "../components/Bars";
import { Loaded } from "../components/Loaded";
import { Origin } from "../components/Origin";
import { Table } from "../components/Table";
import { legendOf } from "../figures/marks";
import { presetsOf } from "../form/draft";
import { citedText } from "../job/citations";
import { Notes, paperColumns, type PaperRow } from "./columns";

interface Row extends PaperRow {
  request?: Schemas["JobRequest"];
  point?: Point;
}

function Run({ request, label }: { request: Schemas["JobRequest"]; label: string }) {
  const job = useSubmit();
  if (job.data) return <Link to={`/jobs/${job.data.id}`}>submitted</Link>;
  return (
    <>
      <button
        aria-label={`${label} ${request.scheme} ${request.operation} ${request.architecture ?? ""}`}
        disabled={job.isPending}
        onClick={() => job.mutate(request)}
      >
        {label}
      </button>
      {job.error && <span className="error"> {job.error.message}</span>}
    </>
  );
}

function Source({ row: { request, point } }: { row: Row }) {
  if (!request) return <span className="muted">cited</span>;
  return (
    <span className="nowrap">
      {point && (
        <Link to={`/jobs/${point.id}`}>
          <Badge
            state={point.status}
            text={
              point.failure?.replaceAll("_", " ") ??
              (point.fmax_mhz ? "routed" : point.lut4 ? "synthesized" : "simulated")
            }
          />
        </Link>
      )}{" "}
      {point && <Origin {...point} />}{" "}
      {(!point?.fmax_mhz || point.shipped) && (
        <Run request={request} label={point && !point.failure && !point.shipped ? "Route" : "Run"} />
      )}
    </span>
  );
}

function measuredRow(request: Schemas["JobRequest"], point: Point | undefined): Row {
  return { name: `Ours: ${request.architecture ?? ""}`, device: request.device ?? "", ours: point, request, point };
}

function cyclesBar({ name, cited, ours }: Row): Bar[] {
  const value = (cited ?? ours)?.compute_cycles;
  return value ? [{ label: name, value, text: cited && citedText(cited, "compute_cycles"), published: !ours }] : [];
}

interface Props {
  scheme: Manifest;
  operation: string;
  set: string;
  device: Schemas["Device"];
}

/** A paper's figures for one operation, beside each of our architectures with its defaults. */
export function Measurements({ scheme, operation, set, device }: Props) {
  const cited = scheme.published.filter((entry) => entry.operation === operation && entry.set === set);
  const requests = Object.entries(scheme.operations[operation]?.architectures ?? {}).map(([name, architecture]) => ({
    scheme: scheme.name,
    operation,
    set,
    architecture: name,
    device: device.name,
    parameters: presetsOf(scheme, set, architecture),
  }));
  const title = `${scheme.title} ${operation}, ${set}`;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <Loaded query={useMeasurements(requests, device)}>
        {(points) => {
          const rows: Row[] = [
            ...cited.map((entry) => ({ name: `Paper: ${entry.design}`, device: entry.device, cited: entry })),
            ...requests.map((request, i) => measuredRow(request, points[i] ?? undefined)),
          ];
          return (
            <>
              <Table
                name={title}
                rows={rows}
                legend={legendOf(rows.map((row) => row.ours))}
                columns={[
                  ...paperColumns(rows),
                  { title: "Source", control: true, cell: (row) => <Source row={row} /> },
                ]}
              />
              <Notes entries={cited} />
              {rows.some((row) => row.ours?.compute_cycles) && (
                <Bars title={`Compute cycles of ${title}`} unit="cycles" rows={rows.flatMap(cyclesBar)} />
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

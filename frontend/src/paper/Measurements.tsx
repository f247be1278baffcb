import { Link } from "react-router";

import type { Manifest, Point, Schemas } from "../api/client";
import { useMeasurements, useSubmit } from "../api/queries";
import { Badge } from "../components/Badge";
import { Bars } from "../components/Bars";
import { Loaded } from "../components/Loaded";
import { Origin } from "../components/Origin";
import { Table } from "../components/Table";
import { presetsOf } from "../form/draft";
import { PUBLISHED_COLUMNS, type PublishedRow } from "../job/Published";

interface Row extends PublishedRow {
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
  const areas = { LUT4: point?.lut4, "block RAM": point?.bram, multipliers: point?.dsp };
  const area = Object.entries(areas).flatMap(([unit, value]) => (value ? [{ unit, value }] : []));
  return { ...point, name: `Ours: ${request.architecture ?? ""}`, device: request.device ?? "", area, request, point };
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
            ...cited.map((entry) => ({ ...entry, name: `Paper: ${entry.design}` })),
            ...requests.map((request, i) => measuredRow(request, points[i] ?? undefined)),
          ];
          const counted = rows.filter((row) => row.compute_cycles);
          return (
            <>
              <Table
                name={title}
                rows={rows}
                columns={[
                  ...PUBLISHED_COLUMNS,
                  { title: "Source", control: true, cell: (row) => <Source row={row} /> },
                ]}
              />
              <p className="muted">{cited.map(({ note }) => note).join(" ")}</p>
              {counted.some((row) => row.point) && (
                <Bars
                  title={`Compute cycles of ${title}`}
                  unit="cycles"
                  rows={counted.map((row) => ({
                    label: row.name,
                    value: row.compute_cycles ?? 0,
                    published: !row.point,
                  }))}
                />
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}

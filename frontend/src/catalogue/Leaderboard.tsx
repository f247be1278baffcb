import { createSearchParams, Link } from "react-router";

import type { Manifest, Point } from "../api/client";
import { Badge } from "../components/Badge";
import { Origin } from "../components/Origin";
import { Table } from "../components/Table";
import { HEADLINE } from "../figures/figures";
import { figureColumns, legendOf } from "../figures/marks";
import { distinct } from "../view";

interface Core {
  operation: string;
  set: string;
  architecture: string;
  summary: string;
  point: Point | undefined;
}

/** Within an operation and a set, the quickest first. */
function ranked(scheme: Manifest, points: Point[]): Core[] {
  const sets = points.length > 0 ? distinct(points.map(({ set }) => set)) : [scheme.default_set];
  const latency = ({ point }: Core) => point?.latency_us ?? Number.MAX_VALUE;
  return Object.entries(scheme.operations).flatMap(([operation, { architectures }]) =>
    sets.flatMap((set) =>
      Object.entries(architectures)
        .map(([architecture, { summary }]) => {
          const point = points.find(
            (each) => each.operation === operation && each.set === set && each.architecture === architecture,
          );
          return { operation, set, architecture, summary, point };
        })
        .sort((a, b) => latency(a) - latency(b)),
    ),
  );
}

function Result({ point }: { point: Point }) {
  return (
    <Link to={`/jobs/${point.id}`} className="nowrap">
      {point.failure && <Badge state={point.status} text={point.failure.replaceAll("_", " ")} />} <Origin {...point} />
    </Link>
  );
}

/** A scheme's cores, each with its reference result on one device. */
export function Leaderboard({ scheme, device, points }: { scheme: Manifest; device: string; points: Point[] }) {
  const figures = points.length > 0 ? HEADLINE : [];
  return (
    <Table
      name={`Cores of ${scheme.title}`}
      rows={ranked(scheme, points)}
      legend={legendOf(points)}
      columns={[
        { title: "Operation", cell: (core) => <code className="nowrap">{core.operation}</code> },
        { title: "Set", cell: (core) => core.set },
        { title: "Architecture", cell: (core) => <code className="nowrap">{core.architecture}</code> },
        ...figureColumns(figures, (core: Core) => core.point),
        { title: "Result", cell: ({ point }) => (point ? <Result point={point} /> : "–") },
        {
          title: "Job",
          control: true,
          cell: ({ operation, set, architecture }) => (
            <Link
              to={`/new?${createSearchParams({ scheme: scheme.name, operation, set, architecture, device }).toString()}`}
              aria-label={`Measure ${scheme.name} ${operation} ${architecture} at ${set}`}
            >
              Measure
            </Link>
          ),
        },
        { title: "Design", cell: (core) => <div className="prose muted">{core.summary}</div> },
      ]}
    />
  );
}

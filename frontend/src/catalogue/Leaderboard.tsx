import { Link } from "react-router";

import type { Schemas } from "../api/client";
import { Badge } from "../components/Badge";
import { ratingOf } from "../components/Security";
import { Table } from "../components/Table";
import { headline } from "../figures/table";
import { figureColumns, legendOf } from "../figures/marks";
import { distinct } from "../view";
import { pageUrl } from "./links";
import { Peers } from "./Peers";
import { changesOf, Result } from "./Result";

type Core = Schemas["Core"];

/** The cores of one operation, each with its best result on one device. */
export function Leaderboard({ scheme, operation }: { scheme: Schemas["SchemeDetail"]; operation: string }) {
  const { name, manifest, device } = scheme;
  const cores = scheme.cores.filter((core) => core.operation === operation);
  const points = cores.flatMap(({ best }) => best ?? []);
  const figures = headline(points)
    .toSorted((a, b) => Number(b.key === "latency_us") - Number(a.key === "latency_us"))
    .filter(({ key }) => points.some((point) => point[key] !== null));
  const peers = manifest?.published.filter(
    (entry) => entry.operation === operation && cores.some(({ set }) => set === entry.set),
  );
  const rating = (set: string) => (manifest?.sets[set] ? ratingOf(manifest, set) : "unrated");
  const nameOf = (core: Core) => (core.scheme === name ? core.architecture : `${core.scheme} ${core.architecture}`);
  return (
    <section aria-label={operation} className="leaderboard">
      <div className="row">
        <h2>{operation}</h2>
        <span className="muted grow prose">{manifest?.operations[operation]?.summary}</span>
        {distinct(points.map(({ set }) => set)).map((set) => (
          <Link key={set} to={pageUrl("/explore", { scheme: name, operation, set, device })}>
            Explore {set}
          </Link>
        ))}
      </div>
      <Table
        name={`Cores of ${manifest?.title ?? name} ${operation}`}
        rows={cores}
        legend={legendOf(points)}
        columns={[
          { title: "Set", cell: (core) => <span className="nowrap">{core.set}</span> },
          ...(new Set(Object.keys(manifest?.sets ?? {}).map(rating)).size > 1
            ? [{ title: "Security", cell: ({ set }: Core) => <Badge state={rating(set)} /> }]
            : []),
          {
            title: "Architecture",
            cell: (core) => (
              <>
                <code>{nameOf(core)}</code>{" "}
                <div className="muted">{core.best && changesOf(core.best, core.scheme === name ? manifest : null)}</div>
              </>
            ),
          },
          ...figureColumns(figures, (core: Core) => core.best ?? undefined),
          { title: "Result", cell: ({ best }) => (best ? <Result point={best} /> : "–") },
          { title: "Device", dataOnly: true, value: () => device },
          {
            title: "Job",
            control: true,
            cell: ({ scheme: owner, upload, set, architecture, offered }) =>
              offered && (
                <Link
                  to={pageUrl("/new", { scheme: owner, upload, operation, set, architecture, device })}
                  aria-label={`Measure ${owner} ${operation} ${architecture} at ${set}`}
                >
                  Measure
                </Link>
              ),
          },
          { title: "Design", cell: (core) => <div className="prose muted">{core.summary}</div> },
        ]}
      />
      <Peers title={`${manifest?.title ?? name} ${operation}`} entries={peers ?? []} />
    </section>
  );
}

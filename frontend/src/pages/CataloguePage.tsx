import { createSearchParams, Link } from "react-router";

import type { Manifest } from "../api/client";
import { useCatalogue, useSchemeProblems } from "../api/queries";
import { Badge } from "../components/Badge";
import { Citation } from "../components/Citation";
import { Loaded } from "../components/Loaded";
import { Security } from "../components/Security";
import { Facts, Table } from "../components/Table";

function Scheme({ scheme }: { scheme: Manifest }) {
  const cores = Object.entries(scheme.operations).flatMap(([operation, { architectures }]) =>
    Object.entries(architectures).map(([architecture, { summary }]) => ({ operation, architecture, summary })),
  );
  const rated = scheme.security.status !== "unrated";
  return (
    <section aria-label={scheme.title}>
      <h2>
        {scheme.title} {rated && <Badge state={scheme.security.status} text={`security: ${scheme.security.status}`} />}
      </h2>
      <p>{scheme.summary}</p>
      <Facts
        rows={[
          [
            "Paper",
            scheme.paper && (
              <>
                <Citation citation={scheme.paper} /> <Link to={`/papers/${scheme.name}`}>Its figures beside ours</Link>
              </>
            ),
          ],
          ["Security", rated && <Security security={scheme.security} />],
          ["Sets", Object.keys(scheme.sets).join(", ")],
        ]}
      />
      <Table
        name={`Cores of ${scheme.title}`}
        rows={cores}
        columns={[
          { title: "Operation", cell: (core) => <code>{core.operation}</code> },
          { title: "Architecture", cell: (core) => <code>{core.architecture}</code> },
          { title: "Design", cell: (core) => <div className="prose">{core.summary}</div> },
          {
            title: "Job",
            cell: ({ operation, architecture }) => (
              <Link
                to={`/new?${createSearchParams({ scheme: scheme.name, operation, architecture }).toString()}`}
                aria-label={`Measure ${scheme.name} ${operation} ${architecture}`}
              >
                Measure
              </Link>
            ),
          },
        ]}
      />
    </section>
  );
}

export function CataloguePage() {
  return (
    <>
      <title>Catalogue · pkbench</title>
      <h1>Catalogue</h1>
      <p className="muted">
        Choose a core. It is checked against vectors in simulation, then synthesized and routed for an FPGA.
      </p>
      {useSchemeProblems().data?.map(({ field, message }) => (
        <p key={field} className="notice warn">
          Left out: <code>{field}</code> {message}
        </p>
      ))}
      <Loaded query={useCatalogue()}>
        {({ schemes }) => schemes.map((scheme) => <Scheme key={scheme.name} scheme={scheme} />)}
      </Loaded>
    </>
  );
}

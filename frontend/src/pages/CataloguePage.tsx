import { Link } from "react-router";

import type { Manifest, Point } from "../api/client";
import { useCatalogue, useResults, useSchemeProblems } from "../api/queries";
import { Leaderboard } from "../catalogue/Leaderboard";
import { Badge } from "../components/Badge";
import { Citation } from "../components/Citation";
import { Loaded } from "../components/Loaded";
import { Security } from "../components/Security";
import { Select } from "../components/Select";
import { Facts } from "../components/Table";
import { distinct, useView } from "../view";

function Scheme({ scheme, device, points }: { scheme: Manifest; device: string; points: Point[] }) {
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
      <Leaderboard scheme={scheme} device={device} points={points} />
    </section>
  );
}

export function CataloguePage() {
  const view = useView();
  const catalogue = useCatalogue();
  const shipped = useResults({ shipped: "only", sort: "set", order: "asc", limit: 1000 }, null).data?.points ?? [];
  const usual = catalogue.data?.devices[0]?.name ?? "";
  const device = view.get("device") || usual;
  return (
    <>
      <title>Catalogue · pkbench</title>
      <h1>Catalogue</h1>
      <div className="row">
        <p className="muted grow">
          Each core is checked against vectors in simulation, then synthesized and routed. These figures came with
          pkbench, and were not measured here; within an operation and a set, the quickest is first. Latency leaves out
          the key load, which is paid once a key.
        </p>
        <Select
          label="Device"
          value={device}
          options={distinct([usual, ...shipped.map((point) => point.device)])}
          onChange={(next) => view.set({ device: next })}
        />
      </div>
      {useSchemeProblems().data?.map(({ field, message }) => (
        <p key={field} className="notice warn">
          Left out: <code>{field}</code> {message}
        </p>
      ))}
      <Loaded query={catalogue}>
        {({ schemes }) =>
          schemes.map((scheme) => (
            <Scheme
              key={scheme.name}
              scheme={scheme}
              device={device}
              points={shipped.filter((point) => point.scheme === scheme.name && point.device === device)}
            />
          ))
        }
      </Loaded>
    </>
  );
}

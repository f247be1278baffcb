import { Link } from "react-router";

import { useSweeps } from "../api/queries";
import { Badge } from "../components/Badge";
import { Loaded } from "../components/Loaded";
import { Pager, usePage } from "../components/Pager";
import { Table } from "../components/Table";
import { dateTime, sweepCounts, sweepTitle } from "../format";

const PAGE_SIZE = 50;

export function SweepListPage() {
  const { limit, offset } = usePage(PAGE_SIZE);
  return (
    <>
      <title>Sweeps · pkbench</title>
      <div className="row">
        <h1 className="grow">Sweeps</h1>
        <Link to="/sweeps/new">New sweep</Link>
      </div>
      <Loaded query={useSweeps({ limit, offset })}>
        {({ sweeps, total }) =>
          total === 0 ? (
            <p className="empty">
              A sweep runs a job for every combination of the values that you list. There is none yet.
            </p>
          ) : (
            <section>
              <Table
                name="Sweeps"
                rows={sweeps}
                columns={[
                  {
                    title: "Sweep",
                    cell: (sweep) => (
                      <div className="prose wrap">
                        <Link to={`/sweeps/${sweep.id}`}>{sweepTitle(sweep)}</Link>
                      </div>
                    ),
                  },
                  {
                    title: "Status",
                    cell: (sweep) => <Badge state={sweep.status} text={sweep.cancelling ? "cancelling" : undefined} />,
                  },
                  { title: "Jobs", cell: sweepCounts },
                  { title: "Submitted", cell: (sweep) => <span className="nowrap">{dateTime(sweep.created_at)}</span> },
                ]}
              />
              <Pager size={PAGE_SIZE} total={total} />
            </section>
          )
        }
      </Loaded>
    </>
  );
}

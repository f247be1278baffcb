import type { Job, Schemas } from "../api/client";
import { Bars, type Row } from "../components/Bars";
import { Facts, numberColumn, Table } from "../components/Table";
import { devices, figure } from "../format";
import { publishedRows } from "./citations";

function spread(cycles: Schemas["Cycles"] | null): string | null {
  if (!cycles) return null;
  const range = cycles.min === cycles.max ? "" : ` (${figure(cycles.min)} to ${figure(cycles.max)})`;
  return figure(cycles.mean) + range;
}

function activityRows(job: Job, simulation: Schemas["Simulation"]): Row[] {
  return simulation.activities
    .filter(({ cycles }) => cycles > 0)
    .flatMap(({ name, cycles }) => [
      { label: name, value: cycles },
      ...publishedRows(job, (entry) => entry.activities[name] ?? null, false),
    ]);
}

/** What one start of each activity costs, where the paper tabulates that. */
function Steps({ job, simulation }: { job: Job; simulation: Schemas["Simulation"] }) {
  const cited = job.published.filter((entry) => Object.keys(entry.steps).length > 0);
  const rows = simulation.activities.filter(({ starts }) => starts > 0);
  if (cited.length === 0 || rows.length === 0) return null;
  return (
    <>
      <h3>Cycles for one step</h3>
      <Table
        name="Cycles for one step"
        rows={rows}
        columns={[
          { title: "Step", cell: (row) => row.name },
          numberColumn("Times run", (row: Schemas["Activity"]) => row.starts),
          numberColumn("This job", (row: Schemas["Activity"]) => row.cycles / row.starts),
          ...cited.map((entry) =>
            numberColumn<Schemas["Activity"]>(`Paper: ${entry.design}`, (row) => entry.steps[row.name]),
          ),
        ]}
      />
    </>
  );
}

export function Throughput({ job, simulation }: { job: Job; simulation: Schemas["Simulation"] }) {
  const { performance } = job;
  const ours = (value: number): Row => ({ label: `This job, ${devices(job)}`, value });
  return (
    <section>
      <h2>Throughput</h2>
      <div className="columns">
        <Bars
          title="Compute cycles"
          unit="cycles"
          rows={[
            { label: "This job", value: simulation.compute_cycles?.mean ?? 0 },
            ...publishedRows(job, (entry) => entry.compute_cycles, false),
          ]}
        />
        {performance && (
          <Bars
            title="Latency"
            unit="µs"
            rows={[ours(performance.latency_us), ...publishedRows(job, (entry) => entry.latency_us)]}
          />
        )}
        {performance &&
          (performance.mbit_per_s === null ? (
            <Bars title="Sustained rate" unit="operations a second" rows={[ours(performance.ops_per_s)]} />
          ) : (
            <Bars
              title="Sustained rate"
              unit="Mbit/s"
              rows={[ours(performance.mbit_per_s), ...publishedRows(job, (entry) => entry.mbit_per_s)]}
            />
          ))}
        <Facts
          rows={[
            ["Cycles", spread(simulation.cycles)],
            ["Compute cycles", spread(simulation.compute_cycles)],
            ["Interval", `${figure(simulation.interval_cycles)} cycles`],
            ["Key load", `${figure(simulation.key_load_cycles)} cycles`],
            ["Constant time", simulation.constant_time ? "yes, in every accepted case" : "no"],
            ["LUT-seconds", performance && figure(performance.lut_seconds)],
            ["Measured over", `${simulation.measured} of ${simulation.cases} cases`],
          ]}
        />
        {simulation.distribution.length > 1 && (
          <Bars
            title="Cases by their cycles"
            unit="cases"
            rows={simulation.distribution.map(({ min, max, count }) => ({
              label: min === max ? figure(min) : `${figure(min)} to ${figure(max)}`,
              value: count,
            }))}
          />
        )}
        {simulation.activities.length > 1 && (
          <Bars title="Where the cycles go" unit="cycles" rows={activityRows(job, simulation)} />
        )}
      </div>
      <Steps job={job} simulation={simulation} />
    </section>
  );
}

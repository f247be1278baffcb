import type { Job, Schemas } from "../api/client";
import { type Column, numberColumn, Table } from "../components/Table";
import { Mark } from "../figures/marks";
import { figure } from "../format";
import { Derived } from "../paper/columns";

type Step = Schemas["Activity"] & { pipelined: Schemas["PipelinedStep"] | undefined };

const LEGEND =
  "A latency lasts until the result can be used. A pipelined step can start again sooner, after its interval; " +
  "both are then stated by the manifest, and not measured.";

function ours(title: string, value: (step: Step) => number | undefined): Column<Step> {
  return {
    ...numberColumn(title, value),
    cell: (step) => (
      <>
        {step.pipelined && <Mark sign="by design" title="Stated by the manifest, and not measured." />}
        {figure(value(step))}
      </>
    ),
  };
}

function theirs(entry: Schemas["Published"]): Column<Step> {
  return {
    ...numberColumn(`Paper's latency: ${entry.design}`, (step: Step) => entry.steps[step.name]),
    cell: ({ name }) => (
      <>
        {name in entry.steps && <Derived entry={entry} field="steps" />}
        {figure(entry.steps[name])}
      </>
    ),
  };
}

interface Props {
  job: Job;
  simulation: Schemas["Simulation"];
  pipelined: Schemas["DesignNotes"]["pipelined"];
}

/** What one start of each activity costs, where the paper tabulates that or the starts overlap. */
export function Steps({ job, simulation, pipelined }: Props) {
  const cited = job.published.filter((entry) => Object.keys(entry.steps).length > 0);
  const rows = simulation.activities
    .filter(({ starts }) => starts > 0)
    .map((activity): Step => ({ ...activity, pipelined: pipelined[activity.name] }));
  const overlaps = rows.some((step) => step.pipelined);
  if (rows.length === 0 || (cited.length === 0 && !overlaps)) return null;
  const derived = cited.flatMap((entry) => (entry.derived.includes("steps") ? entry.design : [])).join(", ");
  return (
    <>
      <h3>Cycles for one step</h3>
      <Table
        name="Cycles for one step"
        rows={rows}
        legend={overlaps ? LEGEND : ""}
        columns={[
          { title: "Step", cell: (step) => step.name },
          numberColumn("Times run", (step: Step) => step.starts),
          ours("Our latency", (step) => step.pipelined?.latency_cycles ?? step.cycles / step.starts),
          ...(overlaps ? [ours("Our interval", (step) => step.pipelined?.interval_cycles)] : []),
          ...cited.map(theirs),
          { title: "Ours", dataOnly: true, value: (step) => (step.pipelined ? "by design" : "measured") },
          { title: "Derived from a time", dataOnly: true, value: () => derived },
        ]}
      />
    </>
  );
}

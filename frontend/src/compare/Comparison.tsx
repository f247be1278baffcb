import { Link } from "react-router";

import type { Job, Manifest } from "../api/client";
import { Bars } from "../components/Bars";
import { type Column, Table } from "../components/Table";
import { allChips, figure, parameterText } from "../format";
import { distinct } from "../view";

type Read = (job: Job) => number | null | undefined;

const FIGURES: [string, Read][] = [
  ["Cycles", (job) => job.simulation?.cycles?.mean],
  ["Interval, cycles", (job) => job.simulation?.interval_cycles],
  ["LUT4", (job) => allChips(job, "lut4")],
  ["Flip-flops", (job) => allChips(job, "ff")],
  ["Block RAM", (job) => allChips(job, "bram")],
  ["Multipliers", (job) => allChips(job, "dsp")],
  ["Fmax, MHz", (job) => job.timing?.fmax_mhz.median],
  ["Fmax of the slowest seed", (job) => job.timing?.fmax_mhz.min],
  ["Fmax of the fastest seed", (job) => job.timing?.fmax_mhz.max],
  ["Latency, µs", (job) => job.performance?.latency_us],
  ["Operations a second", (job) => job.performance?.ops_per_s],
  ["LUT-seconds", (job) => job.performance?.lut_seconds],
];
const CHARTED = ["Cycles", "LUT4", "Fmax, MHz", "Latency, µs"];
const MUST_AGREE = ["scheme", "operation", "set", "device", "speed_grade", "vectors"];

const percent = new Intl.NumberFormat("en-US", {
  style: "percent",
  maximumFractionDigits: 1,
  signDisplay: "exceptZero",
});

/** A change by half or more reads better as a factor. */
function change(value: number, base: number): string {
  const ratio = value / base;
  return ratio >= 2
    ? `× ${figure(ratio)}`
    : ratio > 0 && ratio <= 0.5
      ? `÷ ${figure(1 / ratio)}`
      : percent.format(ratio - 1);
}

function facts({ spec, provenance, status, failure }: Job, schemes: Manifest[]): Map<string, string> {
  const { parameters, labels, ...rest } = spec;
  const scheme = schemes.find(({ name }) => name === spec.scheme);
  const entries: [string, string | number | null][] = [
    ["status", failure?.kind ?? status],
    ...Object.entries({ ...rest, vectors: rest.vectors?.slice(0, 12) ?? "the model's" }),
    ...Object.entries(parameters).map(([name, value]): [string, string] => [
      `parameter ${name}`,
      parameterText(scheme, name, value),
    ]),
    ...Object.entries(labels).map(([name, value]): [string, string] => [`label ${name}`, value]),
    ["source hash", provenance.source_hash.slice(0, 12)],
    ...Object.entries({ pkbench: provenance.pkbench_version, ...provenance.tools }),
  ];
  return new Map(entries.map(([name, value]) => [name, String(value ?? "–")]));
}

export function Comparison({ jobs, schemes }: { jobs: Job[]; schemes: Manifest[] }) {
  const all = jobs.map((job) => facts(job, schemes));
  const differing = distinct(all.flatMap((each) => [...each.keys()])).filter(
    (name) => distinct(all.map((each) => each.get(name))).length > 1,
  );
  const mismatches = differing.filter((name) => MUST_AGREE.includes(name));
  const columns = jobs.map((job, i) => ({ job, i, title: `${String.fromCharCode(65 + i)}: ${job.spec.architecture}` }));

  const figureColumns = columns.map(({ job, i, title }): Column<[string, Read]> => ({
    title,
    numeric: true,
    value: ([, read]) => read(job),
    cell: ([, read]) => {
      const [value, base] = [read(job), jobs[0] && read(jobs[0])];
      return (
        <>
          {figure(value)}{" "}
          {i > 0 && value != null && base ? <small className="muted">({change(value, base)})</small> : null}
        </>
      );
    },
  }));

  return (
    <>
      <p className="links">
        {columns.map(({ job, title }) => (
          <Link key={title} to={`/jobs/${job.id}`}>
            {title}, {job.spec.scheme} {job.spec.operation}
          </Link>
        ))}
      </p>
      {mismatches.length > 0 && (
        <p className="notice warn">These jobs differ in {mismatches.join(", ")}, so they do not compete.</p>
      )}
      <section>
        <h2>Figures, with the change from A</h2>
        <Table
          name="Comparison"
          rows={FIGURES}
          columns={[{ title: "Figure", cell: ([name]) => name }, ...figureColumns]}
        />
        <div className="columns">
          {FIGURES.filter(([name, read]) => CHARTED.includes(name) && jobs.some(read)).map(([name, read]) => (
            <Bars
              key={name}
              title={name}
              unit={name}
              rows={columns.map(({ job, title }) => ({ label: title, value: read(job) ?? 0, text: figure(read(job)) }))}
            />
          ))}
        </div>
      </section>
      <section>
        <h2>What differs</h2>
        {differing.length === 0 ? (
          <p className="muted">Nothing: their specs, sources and tools are the same.</p>
        ) : (
          <Table
            name="Differences"
            rows={differing}
            columns={[
              { title: "Field", cell: (name) => name },
              ...columns.map(({ i, title }) => ({ title, cell: (name: string) => all[i]?.get(name) ?? "–" })),
            ]}
          />
        )}
      </section>
    </>
  );
}

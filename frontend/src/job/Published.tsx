import type { Job, Schemas } from "../api/client";
import { type Column, numberColumn, Table } from "../components/Table";
import { devices, figure } from "../format";

export interface PublishedRow extends Partial<
  Pick<Schemas["Published"], "compute_cycles" | "fmax_mhz" | "latency_us" | "mbit_per_s">
> {
  name: string;
  device: string;
  area: Schemas["PublishedArea"][];
}

export const PUBLISHED_COLUMNS: Column<PublishedRow>[] = [
  { title: "Design", cell: (row) => row.name },
  { title: "Device", cell: (row) => row.device },
  numberColumn("Compute cycles", (row) => row.compute_cycles),
  numberColumn("MHz", (row) => row.fmax_mhz),
  numberColumn("µs", (row) => row.latency_us),
  numberColumn("Mbit/s", (row) => row.mbit_per_s),
  { title: "Area", cell: (row) => row.area.map(({ value, unit }) => `${figure(value)} ${unit}`).join(", ") || "–" },
];

export function Published({ job }: { job: Job }) {
  const { spec, simulation, utilization, timing, performance } = job;
  const each = utilization && utilization.chips > 1 ? " a chip" : "";
  const measured = {
    name: `This job: ${spec.architecture}`,
    device: devices(job),
    compute_cycles: simulation?.compute_cycles?.mean,
    fmax_mhz: timing?.fmax_mhz.median,
    latency_us: performance?.latency_us,
    mbit_per_s: performance?.mbit_per_s,
    area: utilization
      ? [
          { value: utilization.lut4.used, unit: `LUT4${each}` },
          { value: utilization.bram.used, unit: `block RAM${each}` },
        ]
      : [],
  };
  const cited = job.published.map((entry) => ({ ...entry, name: `${entry.design} (${entry.source})` }));
  return (
    <section>
      <h2>Beside the paper</h2>
      <Table name="Beside the paper" rows={[measured, ...cited]} columns={PUBLISHED_COLUMNS} />
      <p className="muted">
        Published figures are citations. Cycles compare directly, times only with their device in mind, and areas in
        different units not at all. {job.published.map((entry) => entry.note).join(" ")}
      </p>
    </section>
  );
}

import type { Job } from "../api/client";
import { Table } from "../components/Table";
import { devices, figure } from "../format";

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
      <Table
        rows={[measured, ...cited]}
        columns={[
          { title: "Design", cell: (row) => row.name },
          { title: "Device", cell: (row) => row.device },
          { title: "Compute cycles", numeric: true, cell: (row) => figure(row.compute_cycles) },
          { title: "MHz", numeric: true, cell: (row) => figure(row.fmax_mhz) },
          { title: "µs", numeric: true, cell: (row) => figure(row.latency_us) },
          { title: "Mbit/s", numeric: true, cell: (row) => figure(row.mbit_per_s) },
          {
            title: "Area",
            cell: (row) => row.area.map(({ value, unit }) => `${figure(value)} ${unit}`).join(", ") || "–",
          },
        ]}
      />
      <p className="muted">
        Published figures are citations. Cycles compare directly, times only with their device in mind, and areas in
        different units not at all. {job.published.map((entry) => entry.note).join(" ")}
      </p>
    </section>
  );
}

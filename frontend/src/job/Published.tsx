import type { Job } from "../api/client";
import { Table } from "../components/Table";
import { figure } from "../format";

export function Published({ job }: { job: Job }) {
  const { spec, simulation, utilization, timing, performance } = job;
  const measured = {
    name: `This job: ${spec.architecture}`,
    device: spec.device,
    compute_cycles: simulation?.compute_cycles?.mean,
    fmax_mhz: timing?.fmax_mhz.median,
    latency_us: performance?.latency_us,
    area: utilization
      ? [
          { value: utilization.lut4.used, unit: "LUT4" },
          { value: utilization.bram.used, unit: "block RAM" },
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

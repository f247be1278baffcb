import type { Schemas } from "../api/client";
import { Bars } from "../components/Bars";
import { Table } from "../components/Table";
import { figure } from "../format";

export function Utilization({ utilization, device }: { utilization: Schemas["Utilization"]; device: string }) {
  const rows = [
    { label: "LUT4", ...utilization.lut4 },
    { label: "Flip-flops", ...utilization.ff },
    { label: "Block RAM", ...utilization.bram },
    { label: "Multipliers", ...utilization.dsp },
  ];
  const shares = rows
    .filter(({ available }) => available > 0)
    .map(({ label, used, available }) => ({ label, value: (100 * used) / available }));
  return (
    <section>
      <h2>Utilization</h2>
      <div className="columns">
        <Bars
          title={`Share of the ${device}`}
          unit="% of the device"
          max={100 * Math.max(1, ...shares.map(({ value }) => Math.ceil(value / 100)))}
          rows={shares.map((share) => ({ ...share, text: `${share.value.toFixed(1)}%` }))}
        />
        <div>
          <Table
            rows={rows}
            columns={[
              { title: "Resource", cell: (row) => row.label },
              { title: "Used", numeric: true, cell: (row) => figure(row.used) },
              { title: "Available", numeric: true, cell: (row) => figure(row.available) },
            ]}
          />
          <p className="muted">
            After packing, with the measuring shell.
            {utilization.chips > 1 && ` For each of ${utilization.chips} chips.`}
          </p>
        </div>
      </div>
    </section>
  );
}

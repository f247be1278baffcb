import type { Job } from "../api/client";
import { figure } from "../format";

export function Headline({ job: { simulation, utilization, timing, performance } }: { job: Job }) {
  const tiles: [string, number | undefined, string][] = [
    ["Cases passed", simulation?.passed, `of ${figure(simulation?.cases)}`],
    ["Cycles", simulation?.cycles?.mean, ""],
    ["LUT4", utilization?.lut4.used, utilization && utilization.chips > 1 ? `× ${utilization.chips} chips` : ""],
    ["Fmax", timing?.fmax_mhz.median, "MHz"],
    ["Latency", performance?.latency_us, "µs"],
    ["Throughput", performance?.ops_per_s, "op/s"],
  ];
  return (
    <dl className="tiles">
      {tiles.map(([name, value, unit]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {figure(value)} {value !== undefined && <small>{unit}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

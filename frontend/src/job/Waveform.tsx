import { type Job, jobUrl } from "../api/client";
import { useArtifact } from "../api/queries";
import { Chart } from "../components/Chart";
import { Loaded } from "../components/Loaded";
import { Table } from "../components/Table";
import { FileLink } from "./FileLink";
import { type Lane, type Rows, shortened, type Trace, traceOf } from "./lanes";
import "./waveform.css";

const PORTS = "failure-ports.json";
const [LANE, SWING, CHARACTER, MARGIN] = [24, 14, 7.5, 4];
/** A column has room for the widest port's digits, within these. */
const [MIN_DIGITS, MAX_DIGITS] = [8, 16];

function digitsOf({ runs }: Lane): number {
  return Math.max(0, ...runs.map(({ value }) => value.length));
}

interface LaneProps {
  lane: Lane;
  /** Where a column begins. */
  x: (column: number) => number;
}

function Bit({ lane: { runs }, x }: LaneProps) {
  const steps = runs.map(
    ({ column, length, value }) => `${column ? "V" : `M${x(0)},`}${value === "1" ? -SWING : 0}H${x(column + length)}`,
  );
  return <path d={steps.join("")} fill="none" stroke="var(--accent)" />;
}

/** A box for as long as each value lasts. */
function Words({ lane: { runs }, x }: LaneProps) {
  return runs
    .filter(({ value }) => value)
    .map(({ column, length, value }) => {
      const width = x(column + length) - x(column);
      return (
        <g key={column} transform={`translate(${x(column)},0)`}>
          <title>{value}</title>
          <rect x={1} y={-SWING} width={width - 2} height={SWING + MARGIN} rx={3} fill="none" stroke="var(--muted)" />
          <text x={MARGIN} fontFamily="monospace" fontSize={12}>
            {shortened(value, Math.floor((width - 2 * MARGIN) / CHARACTER))}
          </text>
        </g>
      );
    });
}

function Drawing({ trace: { cycles, lanes }, label }: { trace: Trace; label: string }) {
  const height = LANE * (lanes.length + 1);
  const names = CHARACTER * Math.max(...lanes.map(({ name }) => name.length)) + 2 * MARGIN;
  const digits = Math.max(MIN_DIGITS, ...lanes.map(digitsOf).filter((count) => count <= MAX_DIGITS));
  const x = (column: number) => names + (CHARACTER * digits + 2 * MARGIN) * column;
  return (
    <svg width={x(cycles.length)} height={height} className="drawing" role="img" aria-label={label} fill="var(--text)">
      {cycles.map((cycle, i) => (
        <g key={cycle} transform={`translate(${x(i)},0)`}>
          <line y2={height} stroke={i > 0 && cycles[i - 1] !== cycle - 1 ? "var(--warn)" : "var(--line)"} />
          <text x={MARGIN} y={14} fill="var(--muted)">
            {cycle}
          </text>
        </g>
      ))}
      {lanes.map((lane, i) => (
        <g key={lane.name} transform={`translate(0,${LANE * (i + 2) - 6})`}>
          <text>{lane.name}</text>
          {lane.isBit ? <Bit {...{ lane, x }} /> : <Words {...{ lane, x }} />}
        </g>
      ))}
    </svg>
  );
}

/** Each value of the ports that are too wide for a column. */
function WideValues({ trace: { cycles, lanes } }: { trace: Trace }) {
  const rows = lanes
    .filter((lane) => digitsOf(lane) > MAX_DIGITS)
    .flatMap(({ name, runs }) => runs.map((run) => ({ name, ...run })))
    .sort((a, b) => a.column - b.column);
  if (rows.length === 0) return null;
  return (
    <details>
      <summary>The wide ports' values in full</summary>
      <Table
        name="Wide values"
        rows={rows}
        columns={[
          { title: "From cycle", cell: ({ column }) => cycles[column] },
          { title: "Port", cell: ({ name }) => name },
          { title: "Value, in hex", cell: ({ value }) => <code className="wide-value">{value}</code> },
        ]}
      />
    </details>
  );
}

function Ports({ trace }: { trace: Trace }) {
  const label = trace.takesPackets ? "The streams" : "The ports";
  return (
    <>
      <Chart title={`${label} during the wrong case`}>
        {() => (
          <div className="scroll" role="group" aria-label="Waveform" tabIndex={0}>
            <Drawing {...{ trace, label }} />
          </div>
        )}
      </Chart>
      <WideValues trace={trace} />
    </>
  );
}

export function Waveform({ job }: { job: Job }) {
  const ports = useArtifact<Rows>(job, PORTS);
  if (!(PORTS in job.artifacts)) return null;
  return (
    <section>
      <h2>Waveform</h2>
      <Loaded query={ports}>{(rows) => <Ports trace={traceOf(rows)} />}</Loaded>
      <p className="muted">
        A coloured line marks cycles left out, in which no word moved and no step ended.{" "}
        <FileLink href={jobUrl(job.id, "artifacts", "failure.vcd")} download>
          failure.vcd
        </FileLink>{" "}
        has every signal of the core in the case's last 2,000 cycles, at two time steps a cycle.
      </p>
    </section>
  );
}

import { type Job, jobUrl } from "../api/client";
import { useArtifact } from "../api/queries";
import { Chart } from "../components/Chart";
import { Loaded } from "../components/Loaded";
import { FileLink } from "./FileLink";

const PORTS = "failure-ports.json";
const SIGNALS = ["in", "out"].flatMap((side) => ["valid", "ready", "last", "data"].map((name) => `${side}_${name}`));
const [LABELS, COLUMN, LANE, SWING] = [76, 68, 24, 14];

/** A row is its cycle, and then each of SIGNALS. */
function Drawing({ rows }: { rows: number[][] }) {
  const height = LANE * (SIGNALS.length + 1);
  const column = (i: number) => LABELS + COLUMN * i;
  return (
    <svg
      width={column(rows.length)}
      height={height}
      className="drawing"
      role="img"
      aria-label="The streams"
      fill="var(--text)"
    >
      {rows.map(([cycle = 0], i) => (
        <g key={cycle} transform={`translate(${column(i)},0)`}>
          <line y2={height} stroke={i > 0 && rows[i - 1]?.[0] !== cycle - 1 ? "var(--warn)" : "var(--line)"} />
          <text x={4} y={14} fill="var(--muted)">
            {cycle}
          </text>
        </g>
      ))}
      {SIGNALS.map((name, lane) => (
        <g key={name} transform={`translate(0,${LANE * (lane + 2) - 6})`}>
          <text>{name}</text>
          {name.endsWith("data") ? (
            rows.map((row, i) => (
              <text key={i} x={column(i) + 4} fontFamily="monospace">
                {row[lane - 2] ? row[lane + 1]?.toString(16).padStart(8, "0") : ""}
              </text>
            ))
          ) : (
            <path
              d={rows
                .map((row, i) => `${i ? "V" : `M${LABELS},`}${row[lane + 1] ? -SWING : 0}H${column(i + 1)}`)
                .join("")}
              fill="none"
              stroke="var(--accent)"
            />
          )}
        </g>
      ))}
    </svg>
  );
}

export function Waveform({ job }: { job: Job }) {
  const ports = useArtifact<number[][]>(job, PORTS);
  if (!(PORTS in job.artifacts)) return null;
  return (
    <section>
      <h2>Waveform</h2>
      <Loaded query={ports}>
        {(rows) => (
          <Chart title="The streams during the wrong case">
            {() => (
              <div className="scroll" role="group" aria-label="Waveform" tabIndex={0}>
                <Drawing rows={rows} />
              </div>
            )}
          </Chart>
        )}
      </Loaded>
      <p className="muted">
        A coloured line marks cycles left out, in which no word moved.{" "}
        <FileLink href={jobUrl(job.id, "artifacts", "failure.vcd")} download>
          failure.vcd
        </FileLink>{" "}
        has every signal of the core in the case's last 2,000 cycles, at two time steps a cycle.
      </p>
    </section>
  );
}

import type { Job, Schemas } from "../api/client";
import { useArtifact } from "../api/queries";
import { Chart } from "../components/Chart";
import { colour, legend, shape } from "../components/Legend";
import { Loaded } from "../components/Loaded";

type Tile = [x: number, y: number, module: string, kind: "logic" | "bram" | "dsp"];

const NAMED_MODULES = 7;
const MAX_HEIGHT = 420;

function Drawing({ tiles, path, width }: { tiles: Tile[]; path: number[][]; width: number }) {
  const sizes = new Map<string, number>();
  for (const [, , module] of tiles) sizes.set(module, (sizes.get(module) ?? 0) + 1);
  const modules = [...sizes].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const names = modules.length > NAMED_MODULES + 1 ? [...modules.slice(0, NAMED_MODULES), "others"] : modules;
  const key = legend(names, width, () => shape(1));
  const [xs, ys] = [tiles.map(([x]) => x), tiles.map(([, y]) => y)];
  const [left, top] = [Math.min(...xs) - 1, Math.min(...ys) - 1];
  const [columns, rows] = [Math.max(...xs) + 2 - left, Math.max(...ys) + 2 - top];
  const size = Math.min(width / columns, MAX_HEIGHT / rows);
  return (
    <svg width={width} height={key.height + size * rows} className="drawing" role="img" aria-label="The placed design">
      {key.entries}
      <g transform={`translate(0,${key.height}) scale(${size}) translate(${-left},${-top})`}>
        <rect x={left} y={top} width={columns} height={rows} fill="var(--page)" />
        {tiles.map(([x, y, module, kind]) => (
          <rect
            key={`${x} ${y}`}
            {...{ x, y, width: 0.9, height: 0.9 }}
            fill={colour(Math.min(modules.indexOf(module), NAMED_MODULES))}
            stroke={kind === "logic" ? "none" : "var(--text)"}
            strokeWidth={0.2}
          />
        ))}
        <polyline
          points={path.map((tile) => tile.map((place) => place + 0.45).join()).join(" ")}
          fill="none"
          stroke="var(--text)"
          strokeWidth={2 / size}
        />
      </g>
    </svg>
  );
}

export function Floorplan({ job, timing }: { job: Job; timing: Schemas["Timing"] }) {
  const name = `floorplan-${timing.critical_path_seed}.json`;
  const floorplan = useArtifact<{ tiles: Tile[] }>(job, name);
  const path = timing.critical_path.flatMap(({ tile }) => (tile ? [tile] : []));
  if (!(name in job.artifacts)) return null;
  return (
    <section>
      <h2>Floorplan</h2>
      <Loaded query={floorplan}>
        {({ tiles }) => (
          <Chart title={`Placement of seed ${timing.critical_path_seed}`}>
            {(width) => <Drawing tiles={tiles} path={path} width={width} />}
          </Chart>
        )}
      </Loaded>
      <p className="muted">
        This is the part of the device in use. Each tile has the colour of the module that fills most of it. Block RAMs
        and multipliers are outlined, and the line is the critical path.
      </p>
    </section>
  );
}

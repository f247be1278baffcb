import { scaleLinear, scalePoint } from "d3-scale";
import { Link } from "react-router";

import { colour, legend, shape } from "../components/Legend";
import { CROSS } from "../explore/Scatter";
import { endsOf, valueText } from "../figures/figures";
import { type Figure, valueOf } from "../figures/table";
import { shortLabel } from "../format";
import { costOf, costText, textOf } from "./changes";
import { ancestor, type Commit, conditionChanges, type Result } from "./steps";
import { tickLabels } from "./ticks";

const [PLOT_HEIGHT, RIGHT, CHARACTER, LINE] = [110, 12, 7, 18];
const SLANT = 40;

interface Props {
  commits: Commit[];
  /** In the order of their colours. */
  branches: string[];
  measure: Figure;
  over: string;
  width: number;
}

function describe(measure: Figure, commit: Commit, result: Result): string {
  const cost = costOf(measure, result);
  const value = valueOf(measure, result) === null ? "not measured" : textOf(measure, result);
  return [
    `${commit.label}${commit.branch && ` on ${commit.branch}`}: ${value}`,
    cost && `${costText(measure, cost)} since ${shortLabel(ancestor(commit, cost.since).label)}`,
    result.failure?.replaceAll("_", " "),
    result.gate?.job_verdict === "fail" && "failed its gate",
    ...conditionChanges(result),
  ]
    .filter(Boolean)
    .join("; ");
}

function verticalAxis(measure: Figure, results: Result[], top: number) {
  const values = results.flatMap((result) =>
    [valueOf(measure, result) ?? [], endsOf(result.seed_ranges[measure.key])].flat(),
  );
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const pad = (most - least) / 5 || most / 10 || 1;
  const yesOrNo = measure.type === "yes_or_no";
  const y = scaleLinear(yesOrNo ? [-0.3, 1.3] : [Math.max(0, least - pad), most + pad], [top + PLOT_HEIGHT, top]);
  const ticks = y.ticks(4).filter((tick) => !values.every(Number.isInteger) || Number.isInteger(tick));
  const format = y.tickFormat(4, ticks.every(Number.isInteger) ? ",.0f" : ",f");
  return { y, ticks: ticks.map((tick) => [tick, yesOrNo ? valueText(measure, tick) : format(tick)] as const) };
}

export function TrendChart({ commits, branches, measure, over, width }: Props) {
  const key = branches.some(Boolean)
    ? legend(
        branches.map((name) => name || "no branch"),
        width,
      )
    : null;
  const top = key?.height ?? 8;
  const bottom = top + PLOT_HEIGHT;
  const { y, ticks } = verticalAxis(
    measure,
    commits.flatMap(({ results }) => results),
    top,
  );

  const labels = tickLabels(commits.map(({ label }) => label));
  const longest = CHARACTER * Math.max(...labels.map(({ length }) => length));
  const margin = 12 + CHARACTER * Math.max(3, ...ticks.map(([, text]) => text.length));
  const isSlanted = (longest + 8) * commits.length > width - RIGHT - margin;
  const [along, down] = [Math.cos, Math.sin].map((part) => longest * part((SLANT * Math.PI) / 180)) as [number, number];
  const left = isSlanted ? Math.min(width / 2, Math.max(margin, along)) : margin;
  const height = bottom + (isSlanted ? down + LINE : LINE) + LINE + 4;
  const place = scalePoint(
    commits.map(({ index }) => index),
    [left, width - RIGHT],
  ).padding(0.5);
  const every = isSlanted ? Math.ceil((LINE + 4) / place.step()) : 1;
  const series = (commit: Commit) => branches.indexOf(commit.branch);

  const lines = commits.flatMap((commit) => {
    const result = commit.results.findLast((each) => valueOf(measure, each) !== null);
    const cost = result && costOf(measure, result);
    if (!result || !cost || place(cost.since) === undefined) return [];
    const at = (index: number, value: number | null) => `${place(index) ?? 0},${y(value ?? 0)}`;
    const path = `M${at(cost.since, cost.before)}L${at(commit.index, valueOf(measure, result))}`;
    return { commit, path, forks: ancestor(commit, cost.since).branch !== commit.branch };
  });

  return (
    <svg width={width} height={height} fill="var(--muted)" className="drawing">
      {key?.entries}
      {ticks.map(([tick, text]) => (
        <g key={tick} transform={`translate(0,${y(tick)})`}>
          <line x1={left} x2={width - RIGHT} stroke="var(--line)" />
          <text x={left - 6} dy="0.35em" textAnchor="end">
            {text}
          </text>
        </g>
      ))}
      <path d={`M${left},${top}V${bottom}H${width - RIGHT}`} fill="none" stroke="var(--muted)" />
      <text x={(left + width) / 2} y={height - 4} textAnchor="middle" fill="var(--text)">
        {over}, oldest to newest
      </text>
      {branches.flatMap((branch, index) =>
        [false, true].map((isFork) => {
          const own = lines.filter(({ commit, forks }) => commit.branch === branch && forks === isFork);
          return (
            own.length > 0 && (
              <path
                key={`${branch} ${isFork}`}
                className={isFork ? "fork" : "branch"}
                d={own.map(({ path }) => path).join("")}
                stroke={colour(index)}
                strokeDasharray={isFork ? "1 3" : undefined}
              />
            )
          );
        }),
      )}
      {commits.map((commit, order) => (
        <g key={commit.index} transform={`translate(${place(commit.index) ?? 0},0)`}>
          {commit.results.some((result) => conditionChanges(result).length > 0) && (
            <path
              className="change"
              d={`M${-place.step() / 2},${top}V${bottom}`}
              stroke="var(--warn)"
              strokeDasharray="4 3"
            />
          )}
          {(commits.length - 1 - order) % every === 0 && (
            <text
              transform={`translate(0,${bottom + 15})${isSlanted ? ` rotate(${-SLANT})` : ""}`}
              textAnchor={isSlanted ? "end" : "middle"}
            >
              {labels[order]}
            </text>
          )}
          {commit.results.map((result) => {
            const [value, range] = [valueOf(measure, result), result.seed_ranges[measure.key]];
            const [failed, text] = [result.status === "failed", describe(measure, commit, result)];
            const level = value === null ? bottom : y(value);
            return (
              (value !== null || failed) && (
                // The table has the same links, for the keyboard.
                <Link key={result.id} to={`/jobs/${result.id}`} tabIndex={-1} aria-label={text}>
                  <title>{text}</title>
                  {range && <path d={`M0,${y(range.slowest)}V${y(range.fastest)}`} stroke={colour(series(commit))} />}
                  {!failed && result.gate?.job_verdict === "fail" && (
                    <circle cy={level} r={8} fill="none" stroke="var(--bad)" strokeWidth={1.5} />
                  )}
                  <path
                    d={failed ? CROSS : shape(series(commit))}
                    transform={`translate(0,${level})`}
                    fill={colour(series(commit))}
                    stroke={failed ? "var(--bad)" : "none"}
                    strokeWidth={2}
                  />
                </Link>
              )
            );
          })}
        </g>
      ))}
    </svg>
  );
}

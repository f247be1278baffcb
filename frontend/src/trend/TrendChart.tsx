import { scaleLinear, scalePoint } from "d3-scale";
import { Link } from "react-router";

import { colour, shape } from "../components/Legend";
import { type Axis, textOf } from "../explore/axes";
import { CROSS } from "../explore/Scatter";
import type { Step } from "./steps";

const [TOP, BOTTOM, HEIGHT, LEFT] = [8, 140, 184, 96];
const LABEL_WIDTH = 70;
const LABEL_CHARACTERS = 8;

interface Props {
  steps: Step[];
  axis: Axis;
  over: string;
  width: number;
}

export function TrendChart({ steps, axis, over, width }: Props) {
  const values = steps.flatMap(({ point }) => [axis.value(point) ?? [], axis.range?.(point) ?? []].flat());
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const pad = (most - least) / 5 || most / 10 || 1;
  const y = scaleLinear([Math.max(0, least - pad), most + pad], [BOTTOM, TOP]);
  const place = scalePoint(steps.keys(), [LEFT, width - 16]).padding(0.5);
  const x = (index: number) => place(index) ?? 0;
  const every = Math.ceil(LABEL_WIDTH / place.step());
  const counted = values.every(Number.isInteger);
  const line = steps.flatMap(({ point }, index) => {
    const value = axis.value(point);
    return value === null ? [] : [`${x(index)},${y(value)}`];
  });

  return (
    <svg width={width} height={HEIGHT} fill="var(--muted)" className="drawing">
      {y
        .ticks(4)
        .filter((tick) => !counted || Number.isInteger(tick))
        .map((tick) => (
          <g key={tick} transform={`translate(0,${y(tick)})`}>
            <line x1={LEFT} x2={width - 16} stroke="var(--line)" />
            <text x={LEFT - 6} dy="0.35em" textAnchor="end">
              {axis.show(tick)}
            </text>
          </g>
        ))}
      <path d={`M${LEFT},${TOP}V${BOTTOM}H${width - 16}`} fill="none" stroke="var(--muted)" />
      <text x={(LEFT + width) / 2} y={HEIGHT - 6} textAnchor="middle" fill="var(--text)">
        {over}
      </text>
      <polyline points={line.join(" ")} fill="none" stroke={colour(0)} />
      {steps.map(({ point, label, changes }, index) => {
        const [value, range, failed] = [axis.value(point), axis.range?.(point), point.status === "failed"];
        const text = [
          `${label}: ${value === null ? "not measured" : textOf(axis, point)}`,
          point.failure ?? [],
          changes,
        ];
        return (
          <g key={point.id} transform={`translate(${x(index)},0)`}>
            {changes.length > 0 && (
              <path
                className="change"
                d={`M${-place.step() / 2},${TOP}V${BOTTOM}`}
                stroke="var(--warn)"
                strokeDasharray="4 3"
              />
            )}
            {(steps.length - 1 - index) % every === 0 && (
              <text y={BOTTOM + 16} textAnchor="middle">
                {label.slice(0, LABEL_CHARACTERS)}
              </text>
            )}
            {(value !== null || failed) && (
              // The table below has the same links, for the keyboard.
              <Link to={`/jobs/${point.id}`} tabIndex={-1} aria-label={text.flat().join("; ")}>
                <title>{text.flat().join("; ")}</title>
                {range && <path d={`M0,${y(range[0])}V${y(range[1])}`} stroke={colour(0)} />}
                <path
                  d={failed ? CROSS : shape(0)}
                  transform={`translate(0,${value === null ? BOTTOM : y(value)})`}
                  fill={colour(0)}
                  stroke={failed ? "var(--bad)" : "none"}
                  strokeWidth={2}
                />
              </Link>
            )}
          </g>
        );
      })}
    </svg>
  );
}

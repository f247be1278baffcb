import { scaleLinear, scaleLog } from "d3-scale";
import { Link } from "react-router";

import type { Point } from "../api/client";
import { colour, legend, shape } from "../components/Legend";
import { distinct } from "../view";
import { type Axis, isBound, textOf } from "./axes";

export interface Dimension {
  axis: Axis;
  log: boolean;
}

interface Props {
  points: Point[];
  fronts: Point[][];
  x: Dimension;
  y: Dimension;
  seriesOf: (point: Point) => string;
  describe: (point: Point) => string;
  width: number;
}

const PLOT_HEIGHT = 340;
const MARGIN = { left: 84, right: 28, bottom: 44 };
export const CROSS = "M-4,-4l8,8m0,-8l-8,8";

function place({ axis, log }: Dimension, points: Point[], from: number, to: number) {
  const values = points.flatMap((point) => [axis.value(point) ?? 0, ...(axis.range?.(point) ?? [])]);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const pad = (most - least || most || 1) / 20;
  const domain = log ? [least / 1.2, most * 1.2] : [Math.max(0, least - pad), most + pad];
  const scale = (log ? scaleLog() : scaleLinear()).domain(domain).range([from, to]);
  const count = Math.max(2, Math.abs(to - from) / 80);
  const labelled = scale.tickFormat(count);
  const ticks = scale.ticks(count).filter((tick) => labelled(tick) !== "" && (axis.sense ?? Number.isInteger(tick)));
  return { scale, ticks, at: (point: Point) => scale(axis.value(point) ?? 0) };
}

export function Scatter({ points, fronts, x, y, seriesOf, describe, width }: Props) {
  const series = distinct(points.map(seriesOf)).sort();
  const key = legend(series, width);
  const [top, bottom, left, right] = [key.height, key.height + PLOT_HEIGHT, MARGIN.left, width - MARGIN.right];
  const [across, up] = [place(x, points, left, right), place(y, points, bottom, top)];

  function bars(point: Point): string {
    const [wide, high] = [x.axis.range?.(point), y.axis.range?.(point)];
    const horizontal = wide ? `M${across.scale(wide[0])},${up.at(point)}H${across.scale(wide[1])}` : "";
    return horizontal + (high ? `M${across.at(point)},${up.scale(high[0])}V${up.scale(high[1])}` : "");
  }

  return (
    <svg width={width} height={bottom + MARGIN.bottom} fill="var(--muted)" className="drawing">
      {key.entries}
      {across.ticks.map((tick) => (
        <g key={tick} transform={`translate(${across.scale(tick)},0)`}>
          <line y1={top} y2={bottom} stroke="var(--line)" />
          <text y={bottom + 16} textAnchor="middle">
            {x.axis.show(tick)}
          </text>
        </g>
      ))}
      {up.ticks.map((tick) => (
        <g key={tick} transform={`translate(0,${up.scale(tick)})`}>
          <line x1={left} x2={right} stroke="var(--line)" />
          <text x={left - 6} dy="0.35em" textAnchor="end">
            {y.axis.show(tick)}
          </text>
        </g>
      ))}
      <path d={`M${left},${top}V${bottom}H${right}`} fill="none" stroke="var(--muted)" />
      <text x={(left + right) / 2} y={bottom + 36} textAnchor="middle" fill="var(--text)">
        {x.axis.title}
      </text>
      <text transform={`translate(12,${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle" fill="var(--text)">
        {y.axis.title}
      </text>
      {fronts.map((front, index) => (
        <path
          key={index}
          className="front"
          d={front.map((point, i) => `${i ? "H" : "M"}${across.at(point)}${i ? "V" : ","}${up.at(point)}`).join("")}
          fill="none"
          stroke="var(--muted)"
          strokeDasharray="4 3"
        />
      ))}
      {points.map((point) => {
        const index = series.indexOf(seriesOf(point));
        const failed = point.status === "failed";
        const hollow = isBound(x.axis, point) || isBound(y.axis, point);
        const text = `${describe(point)}: ${[x, y].map(({ axis }) => `${axis.title} ${textOf(axis, point)}`).join("; ")}`;
        return (
          // The table below has the same links, for the keyboard.
          <Link key={point.id} to={`/jobs/${point.id}`} tabIndex={-1} aria-label={text}>
            <title>{text}</title>
            <path d={bars(point)} stroke={colour(index)} />
            <path
              d={failed ? CROSS : shape(index)}
              transform={`translate(${across.at(point)},${up.at(point)})`}
              fill={hollow ? "var(--card)" : colour(index)}
              stroke={failed ? "var(--bad)" : hollow ? colour(index) : "none"}
              strokeWidth={2}
            />
          </Link>
        );
      })}
    </svg>
  );
}

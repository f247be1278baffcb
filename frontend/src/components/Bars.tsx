import { scaleLinear, scaleLog } from "d3-scale";

import { widthOf, wrapped } from "../explore/layout";
import { figure } from "../format";
import { Chart } from "./Chart";

export interface Row {
  label: string;
  value: number;
  /** Printed at the end of the bar, in place of the value. */
  text?: string;
  /** A citation, which is drawn in grey, apart from what was measured. */
  published?: boolean;
}

const ROW_HEIGHT = 32;
const AXIS_HEIGHT = 48;
const BAR_HEIGHT = 16;
const GAP = 6;
const WIDE_RATIO = 100;
const MAX_TICKS = 4;
const LABEL_WIDTH = 150;
const LINE_HEIGHT = 14;

/** Powers of ten around the values, if on a linear axis the longest bar would hide the others. */
function decades(values: number[]): number[] | undefined {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (least <= 0 || most <= WIDE_RATIO * least) return undefined;
  const [low, high] = [Math.floor(Math.log10(least / 2)), Math.ceil(Math.log10(most))];
  const step = Math.ceil((high - low) / (MAX_TICKS - 1));
  return Array.from({ length: Math.ceil((high - low) / step) + 1 }, (_, i) => 10 ** (low + i * step));
}

interface Props {
  unit: string;
  rows: Row[];
  max?: number;
}

function Drawing({ unit, rows, max, width }: Props & { width: number }) {
  const bars = rows.map((row) => ({
    ...row,
    text: row.text ?? figure(row.value),
    lines: wrapped(row.label, LABEL_WIDTH - GAP),
  }));
  const values = rows.map(({ value }) => value);
  const rowHeight = Math.max(ROW_HEIGHT, ...bars.map(({ lines }) => LINE_HEIGHT * lines.length + GAP));
  const bottom = rowHeight * bars.length;
  const room = Math.max(32, ...bars.map(({ text }) => widthOf(text) + 2 * GAP));
  const right = Math.max(LABEL_WIDTH + 1, width - room);
  const powers = max === undefined ? decades(values) : undefined;
  const count = Math.max(
    1,
    Math.min(MAX_TICKS, Math.floor((right - LABEL_WIDTH) / (2 * widthOf(figure(Math.max(0, ...values)))))),
  );
  const x = powers
    ? scaleLog([Math.min(...powers), Math.max(...powers)], [LABEL_WIDTH, right])
    : scaleLinear([0, max ?? (Math.max(0, ...values) || 1)], [LABEL_WIDTH, right]).nice(count);
  return (
    <svg width={width} height={bottom + AXIS_HEIGHT} fill="var(--muted)" className="drawing">
      {(powers ?? x.ticks(count)).map((tick) => (
        <g key={tick} transform={`translate(${x(tick)},0)`}>
          <line y2={bottom + GAP} stroke="var(--line)" />
          <text y={bottom + GAP + LINE_HEIGHT} textAnchor="middle">
            {figure(tick)}
          </text>
        </g>
      ))}
      <path d={`M${LABEL_WIDTH},0V${bottom}H${right}`} fill="none" stroke="var(--muted)" />
      <text x={(LABEL_WIDTH + right) / 2} y={bottom + AXIS_HEIGHT - GAP} textAnchor="middle">
        {powers ? `${unit}, logarithmic` : unit}
      </text>
      {bars.map(({ value, text, lines, published }, i) => {
        const length = Math.max(1, x(value) - LABEL_WIDTH);
        return (
          <g key={i} transform={`translate(${LABEL_WIDTH},${rowHeight * (i + 0.5)})`}>
            <text textAnchor="end">
              {lines.map((line, j) => (
                <tspan key={j} x={-GAP} y={LINE_HEIGHT * (j - (lines.length - 1) / 2)} dy="0.35em">
                  {j > 0 && " "}
                  {line}
                </tspan>
              ))}
            </text>
            <rect
              className="bar"
              y={-BAR_HEIGHT / 2}
              width={length}
              height={BAR_HEIGHT}
              fill={published ? "var(--published)" : "var(--accent)"}
            />
            <text x={length + GAP} dy="0.35em" fill="var(--text)">
              {text}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

export function Bars({ title, ...props }: Props & { title: string }) {
  return <Chart title={title}>{(width) => <Drawing {...props} width={width} />}</Chart>;
}

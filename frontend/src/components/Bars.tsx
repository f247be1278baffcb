import { Bar, BarChart, CartesianGrid, LabelList, XAxis, YAxis } from "recharts";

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
const CHARACTER_WIDTH = 7;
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

export function Bars({ title, unit, rows, max }: { title: string; unit: string; rows: Row[]; max?: number }) {
  const data = rows.map((row) => ({
    ...row,
    text: row.text ?? figure(row.value),
    fill: row.published ? "var(--published)" : "var(--accent)",
  }));
  const ticks = max === undefined ? decades(rows.map(({ value }) => value)) : undefined;
  const lines = Math.max(...rows.map(({ label }) => Math.ceil((CHARACTER_WIDTH * label.length) / LABEL_WIDTH)), 1);
  return (
    <Chart title={title}>
      {(width) => (
        <BarChart
          width={width}
          height={AXIS_HEIGHT + Math.max(ROW_HEIGHT, LINE_HEIGHT * (lines + 1)) * rows.length}
          layout="vertical"
          data={data}
          margin={{ right: Math.max(80, ...data.map(({ text }) => CHARACTER_WIDTH * text.length)), bottom: 16 }}
          accessibilityLayer={false}
        >
          <CartesianGrid horizontal={false} stroke="var(--line)" />
          <XAxis
            type="number"
            {...(ticks
              ? { scale: "log", ticks, domain: [Math.min(...ticks), Math.max(...ticks)] }
              : { domain: [0, max ?? "auto"] })}
            tickFormatter={figure}
            stroke="var(--muted)"
            label={{
              value: ticks ? `${unit}, logarithmic` : unit,
              position: "insideBottom",
              offset: -8,
              fill: "var(--muted)",
            }}
          />
          <YAxis
            type="category"
            dataKey="label"
            width={LABEL_WIDTH}
            interval={0}
            tickLine={false}
            stroke="var(--muted)"
          />
          <Bar dataKey="value" barSize={16} isAnimationActive={false} minPointSize={1}>
            <LabelList dataKey="text" position="right" fill="var(--text)" width={200} />
          </Bar>
        </BarChart>
      )}
    </Chart>
  );
}

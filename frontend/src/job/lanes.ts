/** The rows of failure-ports.json, as a lane for each port. */

export type Rows = (number | string)[][];

/** A value that lasts for `length` columns. It is in hex, and empty while a stream offers no word. */
export interface Run {
  column: number;
  length: number;
  value: string;
}

export interface Lane {
  name: string;
  isBit: boolean;
  runs: Run[];
}

export interface Trace {
  takesPackets: boolean;
  /** That of each column. */
  cycles: number[];
  lanes: Lane[];
}

const STREAMS = ["in", "out"].flatMap((side) => ["valid", "ready", "last", "data"].map((name) => `${side}_${name}`));

/** A packet core's rows have no names, and give the streams' words as numbers. */
function named(rows: Rows): Rows {
  const cell = (value: number | string, i: number, row: Rows[number]) => {
    if (!STREAMS[i - 1]?.endsWith("data")) return value;
    return row[i - 3] ? Number(value).toString(16).padStart(8, "0") : "";
  };
  return [["cycle", ...STREAMS], ...rows.map((row) => row.map(cell))];
}

function runsOf(values: string[]): Run[] {
  const runs: Run[] = [];
  values.forEach((value, column) => {
    const last = runs.at(-1);
    if (last?.value === value) last.length++;
    else runs.push({ column, length: 1, value });
  });
  return runs;
}

export function traceOf(file: Rows): Trace {
  const takesPackets = file[0]?.[0] !== "cycle";
  const [names = [], ...rows] = takesPackets ? named(file) : file;
  const lanes = names.slice(1).map((name, i) => ({
    name: String(name),
    isBit: typeof rows[0]?.[i + 1] === "number",
    runs: runsOf(rows.map((row) => String(row[i + 1]))),
  }));
  return { takesPackets, cycles: rows.map(([cycle]) => Number(cycle)), lanes };
}

/** Its two ends, if it has more digits than there is room for. */
export function shortened(value: string, room: number): string {
  if (value.length <= room) return value;
  const high = Math.floor((room - 1) / 2);
  return `${value.slice(0, high)}…${value.slice(high + 1 - room)}`;
}

const COLOURS = 8;
const LINE = 18;
const CHARACTER = 7.4;
const SHAPES = ["M-4,0a4,4 0 1,0 8,0a4,4 0 1,0 -8,0", "M-4,-4h8v8h-8z", "M0,-5l5,9h-10z", "M0,-5l5,5l-5,5l-5,-5z"];

export function colour(series: number): string {
  return `var(--series-${series % COLOURS})`;
}

/** Shapes differ too, so that series stay apart in grey, and beyond the colours. */
export function shape(series: number): string | undefined {
  return SHAPES[(series + Math.floor(series / COLOURS)) % SHAPES.length];
}

/** A legend inside the drawing, so that it is saved with it; and the height that it takes. */
export function legend(names: string[], width: number, mark = shape) {
  let [x, y] = [0, LINE / 2];
  const entries = names.map((name, series) => {
    const length = 30 + CHARACTER * name.length;
    if (x > 0 && x + length > width) [x, y] = [0, y + LINE];
    x += length;
    return (
      <g key={name} transform={`translate(${x - length + 8},${y})`}>
        <path d={mark(series)} fill={colour(series)} />
        <text x={10} dy="0.35em" fill="var(--text)">
          {name}
        </text>
      </g>
    );
  });
  return { entries, height: y + LINE };
}

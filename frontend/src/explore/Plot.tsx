import type { Point } from "../api/client";
import { Chart } from "../components/Chart";
import { Select } from "../components/Select";
import { distinct, useView } from "../view";
import { type Axis, CYCLES, FIGURES, isBound, paretoFronts, unlike } from "./axes";
import { type Dimension, Scatter } from "./Scatter";

/** The axes that the URL names; else area against time, or what the points have of it. */
export function usePlot(points: Point[], choices: Axis[]) {
  const view = useView();
  const axes = [...FIGURES, ...choices];
  const has = (axis: Axis) => points.some((point) => axis.value(point) !== null);

  function dimension(name: string, ...defaults: string[]): Dimension {
    const fallbacks = defaults.flatMap((key) => axes.filter((axis) => axis.key === key && has(axis)));
    const axis = axes.find(({ key }) => key === view.get(name)) ?? fallbacks[0] ?? CYCLES;
    const values = points.flatMap((point) => axis.value(point) ?? []);
    const wide = Math.min(...values) > 0 && Math.max(...values) > 30 * Math.min(...values);
    return { axis, log: view.get(`${name}scale`) ? view.get(`${name}scale`) === "log" : wide };
  }

  const swept = choices.map(({ key }) => key);
  // Without a clock, and with equal cycles, only the area tells the choices apart.
  const onlyArea =
    swept.length > 0 &&
    points.some(({ lut4 }) => lut4) &&
    !points.some(({ latency_us: time }) => time) &&
    distinct(points.map(CYCLES.value).filter(Boolean)).length === 1;
  const x = dimension("x", ...(onlyArea ? swept : ["lut4", ...swept]));
  const y = dimension("y", onlyArea ? "lut4" : "latency_us");
  const fits = ({ axis, log }: Dimension, point: Point) => (axis.value(point) ?? -1) >= (log ? Number.MIN_VALUE : 0);
  const drawn = points.filter((point) => fits(x, point) && fits(y, point));
  return { axes, x, y, drawn, fronts: paretoFronts(drawn, x.axis, y.axis) };
}

/** Among the cores of a bundled scheme, another's goes by its own scheme's name too. */
function coreOf({ implements: bundled, scheme, architecture }: Point): string {
  return bundled ? `${scheme} ${architecture}` : architecture;
}

interface Props {
  plot: ReturnType<typeof usePlot>;
  points: Point[];
  choices: Axis[];
}

export function Plot({ plot: { axes, x, y, drawn, fronts }, points, choices }: Props) {
  const view = useView();
  const { classOf } = unlike(points);
  const seriesOf = (point: Point) => [...classOf(point), coreOf(point)].join(", ");
  const describe = (point: Point) => {
    const values = choices.flatMap(({ title, value, show }) => {
      const chosen = value(point);
      return chosen === null ? [] : [`${title}=${show(chosen)}`];
    });
    return [seriesOf(point), ...values].join(", ");
  };
  const left = points.filter((point) => !drawn.includes(point));
  const failed = left.filter((point) => point.status === "failed").length;

  return (
    <section>
      <div className="row">
        {Object.entries({ x, y }).map(([name, { axis, log }]) => (
          <span key={name} className="links">
            <Select
              label={`${name} axis`}
              value={axis.key}
              options={axes.map(({ key, title }) => [key, title])}
              onChange={(value) => view.set({ [name]: value, [`${name}scale`]: "" })}
            />
            <label className="nowrap">
              <input
                type="checkbox"
                checked={log}
                onChange={() => view.set({ [`${name}scale`]: log ? "linear" : "log" })}
              />{" "}
              log {name}
            </label>
          </span>
        ))}
      </div>
      {drawn.length === 0 ? (
        <p className="empty">No result here has both of these figures yet.</p>
      ) : (
        <Chart title={`${y.axis.title} against ${x.axis.title}`}>
          {(width) => <Scatter {...{ points: drawn, fronts, x, y, seriesOf, describe, width }} />}
        </Chart>
      )}
      <p className="muted">
        Bars span the seeds, a dashed line is a Pareto front, and a cross is a failure.
        {drawn.some((point) => isBound(x.axis, point) || isBound(y.axis, point)) &&
          " A hollow mark is only a bound: the core itself may be faster."}
        {left.length > 0 &&
          ` Only in the table: ${left.length} without a place on these axes, of which ${failed} failed.`}
      </p>
    </section>
  );
}

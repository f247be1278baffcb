import { Link } from "react-router";

import type { Schemas } from "../api/client";
import { useCatalogue, useHistory } from "../api/queries";
import { CompareLink, usePicking } from "../compare/picking";
import { Badge } from "../components/Badge";
import { Chart } from "../components/Chart";
import { Loaded } from "../components/Loaded";
import { ANY, Select } from "../components/Select";
import { type Column, type DataColumn, Table } from "../components/Table";
import { FIGURES } from "../explore/axes";
import { HEADLINE } from "../figures/figures";
import { figureColumns, legendOf } from "../figures/marks";
import { dateTime, pairs } from "../format";
import { coreOf, type Step, stepsOf } from "../trend/steps";
import { TrendChart } from "../trend/TrendChart";
import { distinct, useView } from "../view";

const LIMIT = 500;

type Row = Step & { id: string };

function Trend({ points, over }: { points: Schemas["HistoryPoint"][]; over: string }) {
  const view = useView();
  const schemes = useCatalogue().data?.schemes;
  const nameOf = (point: Schemas["HistoryPoint"]) =>
    coreOf(
      point,
      schemes?.find(({ name }) => name === point.scheme),
    );
  const cores = distinct(points.map(nameOf).reverse());
  const core = cores.find((each) => each === view.get("core")) ?? cores[0] ?? "";
  const steps = stepsOf(
    points.filter((point) => nameOf(point) === core),
    over,
  );
  const figures = FIGURES.filter((axis) => steps.some(({ point }) => axis.value(point)));
  const tabled = HEADLINE.filter(({ key }) => figures.some((axis) => axis.key === key));
  const columns: (Column<Row> | DataColumn<Row>)[] = [
    usePicking(),
    { title: `Label ${over}`, cell: ({ id, label }) => <Link to={`/jobs/${id}`}>{label || "(empty)"}</Link> },
    {
      title: "Other labels",
      cell: ({ point }) => pairs(Object.fromEntries(Object.entries(point.labels).filter(([name]) => name !== over))),
    },
    { title: "Submitted", cell: ({ point }) => <span className="nowrap">{dateTime(point.created_at)}</span> },
    { title: "Status", cell: ({ point }) => <Badge state={point.status} text={point.failure?.replaceAll("_", " ")} /> },
    ...figureColumns(tabled, ({ point }: Row) => point),
    { title: "Changes", cell: ({ changes }) => changes.map((change) => <div key={change}>{change}</div>) },
  ];
  return (
    <>
      <section>
        <div className="row">
          <Select label="Core" value={core} options={cores.sort()} onChange={(next) => view.set({ core: next })} />
        </div>
        <div className="columns">
          {figures.map((axis) => (
            <Chart key={axis.key} title={axis.title}>
              {(width) => <TrendChart {...{ steps, axis, over, width }} />}
            </Chart>
          ))}
        </div>
        <p className="muted">
          A cross is a failure, and a bar spans the seeds. A dashed line is a change of tools, vectors or timing
          settings.
          {points.length === LIMIT && ` Only the newest ${LIMIT} results are read; filter to see further back.`}
        </p>
      </section>
      <section>
        <CompareLink />
        <Table
          name="History"
          columns={columns}
          legend={legendOf(steps.map(({ point }) => point))}
          rows={steps.map((step) => ({ ...step, id: step.point.id })).reverse()}
        />
      </section>
    </>
  );
}

export function TrendPage() {
  const view = useView();
  const listed = useCatalogue().data?.schemes.map(({ name }) => name) ?? [];
  const over = view.get("over").trim() || "commit";
  const label = /^[^=]+=/.test(view.get("label")) ? [view.get("label")] : [];
  const history = useHistory({ scheme: view.get("scheme") || undefined, over, label, limit: LIMIT });
  // An uploaded design is in no catalogue.
  const schemes = distinct([...listed, ...(history.data?.points.map(({ scheme }) => scheme) ?? [])]);

  const input = (title: string, name: string, placeholder: string) => (
    <label className="nowrap">
      {title}{" "}
      <input
        placeholder={placeholder}
        value={view.get(name)}
        onChange={(event) => view.set({ [name]: event.target.value })}
      />
    </label>
  );

  return (
    <>
      <title>Trends · pkbench</title>
      <h1>Trends</h1>
      <div className="row">
        <Select
          label="Scheme"
          value={view.get("scheme")}
          options={[ANY, ...schemes]}
          onChange={(scheme) => view.set({ scheme, core: "" })}
        />
        {input("Over the label", "over", "commit")}
        {input("Only with", "label", "such as branch=main")}
      </div>
      <Loaded query={history}>
        {({ points }) =>
          points.length === 0 ? (
            <p className="empty">
              No finished job here has the label “{over}”{label.length > 0 && ` and ${view.get("label")}`}. Run jobs
              with <code>--label commit=… --label branch=…</code>
            </p>
          ) : (
            <Trend points={points} over={over} />
          )
        }
      </Loaded>
    </>
  );
}

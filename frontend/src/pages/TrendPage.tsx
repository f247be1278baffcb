import { useCatalogue, useHistory } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { ANY, Select } from "../components/Select";
import { Cores, LIMIT } from "../trend/Cores";
import { labelFilters } from "../trend/filters";
import type { Result } from "../trend/steps";
import { distinct, useView } from "../view";

function NoFilter({ text, listed }: { text: string; listed: Result[] }) {
  const view = useView();
  const labels = listed.flatMap((result) => Object.entries(result.labels));
  const meant = distinct(labels.filter(([, value]) => value === text).map((pair) => pair.join("=")));
  return (
    <p className="notice warn" role="alert">
      “{text}” is no filter. Give a label’s name and its value, such as <code>branch=main</code>.{" "}
      {meant.map((label) => (
        <button key={label} onClick={() => view.set({ label })}>
          Use {label}
        </button>
      ))}
    </p>
  );
}

export function TrendPage() {
  const view = useView();
  const known = useCatalogue().data?.schemes.map(({ name }) => name) ?? [];
  const over = view.get("over").trim() || "commit";
  const label = labelFilters(view.get("label"));
  const history = useHistory({ scheme: view.get("scheme") || undefined, over, label: label ?? [], limit: LIMIT });
  // An uploaded design is in no catalogue.
  const schemes = distinct([...known, ...(history.data?.points.map(({ scheme }) => scheme) ?? [])]);

  const input = (title: string, name: string, placeholder: string, maxLength: number) => (
    <label className="nowrap">
      {title}{" "}
      <input
        {...{ placeholder, maxLength }}
        aria-invalid={name === "label" && !label}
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
          onChange={(scheme) => view.set({ scheme, job: "", core: "" })}
        />
        {input("Over the label", "over", "commit", 64)}
        {input("Only with", "label", "such as branch=main", 321)}
      </div>
      <Loaded query={history}>
        {({ points }) =>
          !label ? (
            <NoFilter text={view.get("label").trim()} listed={points} />
          ) : history.isPlaceholderData && !view.get("job") ? (
            <p className="empty">Loading…</p>
          ) : (
            <Cores listed={points} over={over} label={label} />
          )
        }
      </Loaded>
    </>
  );
}

import { Link } from "react-router";

import type { ResultQuery } from "../api/client";
import { useCatalogue } from "../api/queries";
import { ANY, Select } from "../components/Select";
import { Results } from "../explore/Results";
import { distinct, useView } from "../view";

const BUDGETS = { max_lut4: "LUT4", max_bram: "Block RAM", max_dsp: "Multipliers" };
// A filter that is changed clears those that depend on it.
const DEPENDENTS: Record<string, Record<string, string>> = {
  scheme: { operation: "", set: "", architecture: "" },
  operation: { architecture: "" },
};

export function ExplorePage() {
  const view = useView();
  const { schemes = [], devices = [], strategies = [] } = useCatalogue().data ?? {};
  const chosen = schemes.filter(({ name }) => [name, ""].includes(view.get("scheme")));
  const operations = chosen.flatMap((scheme) => Object.entries(scheme.operations));
  const offered = operations.filter(([name]) => [name, ""].includes(view.get("operation")));
  const filters: [string, string, string[]][] = [
    ["Scheme", "scheme", schemes.map(({ name }) => name)],
    ["Operation", "operation", operations.map(([name]) => name)],
    ["Set", "set", chosen.flatMap(({ sets }) => Object.keys(sets))],
    ["Architecture", "architecture", offered.flatMap(([, { architectures }]) => Object.keys(architectures))],
    ["Device", "device", devices.map(({ name }) => name)],
    ["Strategy", "strategy", strategies.map(({ name }) => name)],
    ["Status", "status", ["succeeded", "failed"]],
    ["Vectors", "workload", ["model", "file"]],
  ];
  const names = [...filters.map(([, name]) => name), ...Object.keys(BUDGETS)].filter(view.get);
  const query: ResultQuery = Object.fromEntries(names.map((name) => [name, view.get(name)]));
  query.rivals = true;
  query.shipped = (["exclude", "only"] as const).find((value) => value === view.get("shipped")) ?? "include";

  return (
    <>
      <title>Explore · pkbench</title>
      <h1>Explore</h1>
      <p className="muted">The latest result of every distinct job, and those that came with pkbench.</p>
      <div className="row">
        {filters.map(([label, name, options]) => (
          <Select
            key={name}
            label={label}
            value={view.get(name)}
            options={[ANY, ...distinct(options)]}
            onChange={(value) => view.set({ ...DEPENDENTS[name], [name]: value, page: "" })}
          />
        ))}
        <Select
          label="Origin"
          value={view.get("shipped")}
          options={[ANY, ["exclude", "measured here"], ["only", "shipped"]]}
          onChange={(shipped) => view.set({ shipped, page: "" })}
        />
        {Object.entries(BUDGETS).map(([name, title]) => (
          <label key={name} className="nowrap">
            {title} at most{" "}
            <input
              type="number"
              min={0}
              className="short"
              value={view.get(name)}
              onChange={(event) => view.set({ [name]: event.target.value, page: "" })}
            />
          </label>
        ))}
      </div>
      <Results
        query={query}
        empty={
          <>
            {names.length > 0 ? "No result matches." : "Nothing has been measured yet."}{" "}
            <Link to="/sweeps/new">Start a sweep.</Link>
          </>
        }
      />
    </>
  );
}

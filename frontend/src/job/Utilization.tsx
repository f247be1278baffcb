import type { Schemas } from "../api/client";
import { useCatalogue } from "../api/queries";
import { Bars } from "../components/Bars";
import { numberColumn, Table } from "../components/Table";
import { allFigures, type Figure } from "../figures/table";

type Use = Schemas["Utilization"];
type Module = Schemas["ModuleUse"];

/** Of one chip. */
export function usageOf({ key, stage }: Figure, utilization: Use): Schemas["Usage"] | null {
  return stage === "synthesize" ? utilization[key as Extract<keyof Use, Figure["key"]>] : null;
}

export function Utilization({ utilization, device }: { utilization: Use; device: string }) {
  const hasRouter = useCatalogue().data?.devices.find(({ name }) => name === device)?.has_router ?? true;
  const rows = allFigures().flatMap((kind) => {
    const usage = usageOf(kind, utilization);
    return usage ? { key: kind.key, label: kind.label, ...usage } : [];
  });
  const parts = Object.entries({ "The core": utilization.core, "Its shell": utilization.shell }).flatMap(
    ([title, counts]) => (counts ? numberColumn(title, ({ key }: { key: string }) => counts[key]) : []),
  );
  const byModule = allFigures().filter(({ key }) => utilization.modules.some((module) => key in module));
  const shares = rows
    .filter(({ available }) => available > 0)
    .map(({ label, used, available }) => ({ label, value: (100 * used) / available }));
  return (
    <section>
      <h2>Utilization</h2>
      <div className="columns">
        <Bars
          title={`Share of the ${device}`}
          unit="% of the device"
          max={100 * Math.max(1, ...shares.map(({ value }) => Math.ceil(value / 100)))}
          rows={shares.map((share) => ({ ...share, text: `${share.value.toFixed(1)}%` }))}
        />
        <div>
          <Table
            name="Utilization"
            rows={rows}
            columns={[
              { title: "Resource", cell: (row) => row.label },
              ...parts,
              numberColumn("Used", (row: Schemas["Usage"]) => row.used),
              numberColumn("Available", (row: Schemas["Usage"]) => row.available),
            ]}
          />
          <p className="muted">
            {hasRouter ? "After packing" : "As Yosys maps it, in block RAMs of 18 kbit"}, with the measuring shell.
            {utilization.chips > 1 && ` For each of ${utilization.chips} chips.`}
          </p>
          {utilization.relaxed_memories.length > 0 && (
            <p className="muted">
              Relaxed to become block RAM: <code>{utilization.relaxed_memories.join(", ")}</code>. A word that one port
              reads while the other writes it is undefined.
            </p>
          )}
        </div>
      </div>
      {utilization.modules.length > 0 && (
        <>
          <h3>By module</h3>
          <Table
            name="Utilization by module"
            rows={utilization.modules}
            columns={[
              { title: "Instance", cell: (row) => <code>{row.name}</code> },
              ...byModule.map(({ key, label }) =>
                numberColumn(label, (row: Module) => row[key as Extract<keyof Module, typeof key>]),
              ),
            ]}
          />
          <p className="muted">
            Synthesis merges logic across modules, so this is a guide: a cell counts for the module whose signal it is
            named after.
          </p>
        </>
      )}
    </section>
  );
}

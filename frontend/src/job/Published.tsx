import type { Job } from "../api/client";
import { Table } from "../components/Table";
import { legendOf } from "../figures/marks";
import { devices } from "../format";
import { howToCompare, Notes, paperColumns, type PaperRow } from "../paper/columns";

export function Published({ job }: { job: Job }) {
  const ours = job.figures;
  const rows: PaperRow[] = [
    { name: `This job: ${job.spec.architecture}`, device: devices(job), ours },
    ...job.published.map((cited) => ({ name: `${cited.design} (${cited.source})`, device: cited.device, cited })),
  ];
  return (
    <section>
      <h2>Beside the paper</h2>
      <Table name="Beside the paper" rows={rows} columns={paperColumns(rows)} legend={legendOf([ours])} />
      <Notes entries={job.published} />
      <p className="muted">Published figures are citations. {howToCompare(job.published)}</p>
    </section>
  );
}

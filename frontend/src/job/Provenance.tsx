import { type Job, jobUrl, type Schemas } from "../api/client";
import { uploadUrl } from "../api/uploads";
import { Facts, numberColumn, Table } from "../components/Table";
import { duration } from "../format";
import { SOURCES } from "./Source";

export function Provenance({ job }: { job: Job }) {
  const { provenance } = job;
  const { upload } = job.spec;
  const tools = Object.entries({ pkbench: provenance.pkbench_version, ...provenance.tools });
  return (
    <section>
      <h2>Provenance</h2>
      <Facts
        rows={[
          ["Source hash", <code className="wrap">{provenance.source_hash}</code>],
          ["Upload", upload && <code className="wrap">{upload}</code>],
          ["Tools", tools.map((tool) => tool.join(" ")).join(", ")],
          [
            "Files",
            <div className="links">
              <a href={jobUrl(job.id)}>job.json</a>
              {upload && <a href={uploadUrl(upload)}>The uploaded folder</a>}
              {SOURCES in job.artifacts && (
                <a href={jobUrl(job.id, "bundle")}>A bundle that repeats it with the bare tools</a>
              )}
              {Object.keys(job.artifacts).map((name) => (
                <a key={name} href={jobUrl(job.id, "artifacts", name)}>
                  {name}
                </a>
              ))}
            </div>,
          ],
        ]}
      />
      {provenance.steps.length > 0 && (
        <details>
          <summary>Commands, time and memory</summary>
          <Table
            name="Steps"
            rows={provenance.steps}
            columns={[
              { title: "Step", cell: (step) => `${step.name}${step.cached ? " (cached)" : ""}` },
              { title: "Time", numeric: true, value: (step) => step.seconds, cell: (step) => duration(step.seconds) },
              numberColumn("Memory, MB", (step: Schemas["StepRecord"]) => step.peak_memory_mb),
              { title: "Commands", cell: (step) => <pre className="prose">{step.commands.join("\n")}</pre> },
            ]}
          />
        </details>
      )}
    </section>
  );
}

import { useEffect, useRef } from "react";

import type { Job } from "../api/client";
import { useArtifact } from "../api/queries";
import { Loaded } from "../components/Loaded";
import { Select } from "../components/Select";
import { useView } from "../view";

export const SOURCES = "sources.json";

function Listing({ file, text, line }: { file: string; text: string; line: number }) {
  const view = useRef<HTMLPreElement>(null);
  useEffect(() => {
    view.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [file, line]);
  return (
    <pre ref={view} className="log listing" role="group" tabIndex={0} aria-label={file}>
      {text.split("\n").map((code, i) => (
        <span key={i} data-line={i + 1}>
          {i + 1 === line ? <mark>{code}</mark> : code}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}

/** The files as the job read them. `source=FILE:LINE` in the URL opens one. */
export function Source({ job }: { job: Job }) {
  const view = useView();
  const [file = "", line] = view.get("source").split(":");
  const sources = useArtifact<Record<string, string>>(job, SOURCES);
  if (!(SOURCES in job.artifacts)) return null;
  return (
    <section>
      <h2>Source</h2>
      <Loaded query={sources}>
        {(files) => (
          <>
            <Select
              label="File"
              value={file}
              options={[["", "choose one"], ...Object.keys(files).sort()]}
              onChange={(source) => view.set({ source })}
            />
            {Object.hasOwn(files, file) && <Listing file={file} text={files[file] ?? ""} line={Number(line)} />}
          </>
        )}
      </Loaded>
    </section>
  );
}

import { createSearchParams, Link } from "react-router";

import { isFinished, type Job } from "../api/client";
import { useCancel, useCatalogue } from "../api/queries";
import { useUpload } from "../api/uploads";
import { Badge } from "../components/Badge";
import { draftOf } from "../form/draft";
import { dateTime, pairs, parameterList } from "../format";
import { coreOf } from "../trend/steps";

export function Header({ job }: { job: Job }) {
  const { spec } = job;
  const cancel = useCancel(job.id);
  const listed = useCatalogue().data?.schemes.find(({ name }) => name === spec.scheme);
  const scheme = useUpload(spec.upload).data?.manifest ?? listed;
  const name = `${spec.scheme} ${spec.operation}`;
  const device = spec.speed_grade === null ? spec.device : `${spec.device}, grade ${spec.speed_grade}`;
  const details = [
    spec.set,
    spec.architecture,
    device,
    spec.until !== "simulate" && `strategy ${spec.strategy}`,
    parameterList(scheme, spec.parameters),
    spec.upload && `upload ${spec.upload.slice(0, 12)}`,
    pairs(spec.labels),
    dateTime(job.created_at),
  ];
  return (
    <>
      <title>{`${name} · pkbench`}</title>
      <div className="row">
        <h1>{name}</h1>
        <span role="status" className="grow">
          <Badge state={job.status} />
        </span>
        <Link
          to={`/explore?${createSearchParams({ scheme: spec.scheme, operation: spec.operation, set: spec.set }).toString()}`}
        >
          Others like it
        </Link>
        {"commit" in spec.labels && (
          <Link to={`/trends?${createSearchParams({ scheme: spec.scheme, core: coreOf(spec, listed) }).toString()}`}>
            Its trend
          </Link>
        )}
        <Link to={`/new?${draftOf(spec, scheme).toString()}`}>Run again with changes</Link>
        {!isFinished(job) && (
          <button disabled={cancel.isPending} onClick={() => cancel.mutate()}>
            Cancel
          </button>
        )}
      </div>
      <p className="muted wrap">{details.filter(Boolean).join(" · ")}</p>
      {cancel.error && <p className="notice bad">{cancel.error.message}</p>}
      {job.provenance.shipped && (
        <p className={`notice ${job.provenance.stale ? "warn" : ""}`}>
          This result was shipped with pkbench, without its files, and not measured here.{" "}
          {job.provenance.stale && "It is stale: the sources have changed since. "}
          <code>pkbench verify {job.id}</code> runs it again.
        </p>
      )}
      {spec.vectors && (
        <p className="notice">
          This job brought its own vector file, so its figures do not compare with those of the benchmark workload.
        </p>
      )}
    </>
  );
}

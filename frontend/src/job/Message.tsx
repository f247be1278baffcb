import { type Job, jobUrl } from "../api/client";
import { FileLink } from "./FileLink";

/** A failure's or a warning's text, with a link to each of the job's logs that it names. */
export function Message({ job, text }: { job: Job; text: string }) {
  return text.split(/([\w-]+\.log\b)/).map((part, i) =>
    i % 2 === 1 && part in job.artifacts ? (
      <FileLink key={i} href={jobUrl(job.id, "artifacts", part)}>
        {part}
      </FileLink>
    ) : (
      part
    ),
  );
}

import type { Schemas } from "../api/client";

export function Citation({ citation: { text, url } }: { citation: Schemas["Citation"] }) {
  return <cite>{url ? <a href={url}>{text}</a> : text}</cite>;
}

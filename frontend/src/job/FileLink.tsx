import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { ApiError, reach, type Schemas } from "../api/client";

async function check(href: string) {
  const response = await reach(new Request(href));
  if (response.ok) return response.body?.cancel();
  throw new ApiError(response.status, (await response.json().catch(() => undefined)) as Schemas["Error"] | undefined);
}

/** A link to a file that may have been pruned. If so, the page stays, and the reason stands beside the link. */
export function FileLink({ href, download, children }: { href: string; download?: boolean; children: ReactNode }) {
  const opening = useMutation({ mutationFn: () => check(href) });

  function open() {
    const link = Object.assign(document.createElement("a"), { href });
    if (download) link.download = "";
    link.click();
  }

  return (
    <span>
      <a
        href={href}
        download={download}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
          event.preventDefault();
          opening.mutate(undefined, { onSuccess: open });
        }}
      >
        {children}
      </a>
      {opening.error && " "}
      {opening.error && (
        <span className="error" role="alert">
          {opening.error.message}
        </span>
      )}
    </span>
  );
}

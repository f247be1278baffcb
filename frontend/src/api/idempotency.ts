/**
 * Gives each submission an `Idempotency-Key`, which stays the same until the server's answer has arrived. So a second
 * click, or another try after a lost answer, gets what the first one made.
 */

const SUBMISSIONS = /^\/api\/v1\/(jobs|sweeps|gates|searches)$/;
const STORED = "pkbench.unanswered";
/** Later on, the same request is a new wish: the sources may have changed. */
const KEPT_MS = 10 * 60_000;
/** A request with a large vector file would not fit into storage, and does not outlive a reload anyway. */
const MAX_STORED_CHARS = 100_000;

type Entry = [request: string, { key: string; since: number }];

function restore(): Entry[] {
  try {
    return JSON.parse(sessionStorage.getItem(STORED) ?? "[]") as Entry[];
  } catch {
    return [];
  }
}

const unanswered = new Map(restore());

function store() {
  try {
    const small = [...unanswered].filter(([request]) => request.length <= MAX_STORED_CHARS);
    sessionStorage.setItem(STORED, JSON.stringify(small));
  } catch {
    // Storage is full or forbidden. The keys then last until the page is reloaded.
  }
}

/** `crypto.randomUUID` is missing from pages that come over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join("");
}

export async function submitOnce(request: Request, send: (request: Request) => Promise<Response>): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (request.method !== "POST" || !SUBMISSIONS.test(pathname) || request.headers.has("Idempotency-Key"))
    return send(request);

  const identity = `${pathname} ${await request.clone().text()}`;
  for (const [each, { since }] of unanswered) if (Date.now() - since > KEPT_MS) unanswered.delete(each);
  const key = unanswered.get(identity)?.key ?? randomId();
  unanswered.set(identity, { key, since: Date.now() });
  store();
  request.headers.set("Idempotency-Key", key);

  const response = await send(request);
  // A refusal does not show that an earlier try made nothing, so the key is kept then too.
  if (response.ok) {
    await response.clone().arrayBuffer();
    unanswered.delete(identity);
    store();
  }
  return response;
}

import { afterEach, expect, test, vi } from "vitest";

import { submitOnce } from "./idempotency";

const accepted = () => new Response("{}", { status: 202 });
const lost = () => Promise.reject(new TypeError("Failed to fetch"));

async function keyOf(body: string, answer: () => Response | Promise<Response>, path = "jobs") {
  const request = new Request(`http://pkbench.test/api/v1/${path}`, { method: "POST", body });
  await submitOnce(request, async () => answer()).catch(() => undefined);
  return request.headers.get("Idempotency-Key");
}

afterEach(() => vi.useRealTimers());

test.each([
  ["no answer", lost],
  ["a proxy's answer", () => new Response("", { status: 504 })],
  ["half an answer", () => new Response(new ReadableStream({ pull: (body) => body.error() }), { status: 202 })],
])("after %s the same request keeps its key, until it is answered", async (body, failure) => {
  const first = await keyOf(body, failure);
  expect(await keyOf(`${body}, changed`, accepted)).not.toBe(first);
  expect(await keyOf(body, accepted)).toBe(first);
  expect(await keyOf(body, accepted)).not.toBe(first);
});

test("two at once share a key", async () => {
  const slowly = () => new Promise<Response>((resolve) => setTimeout(() => resolve(accepted()), 50));
  const [first, second] = await Promise.all([keyOf("twice", slowly, "sweeps"), keyOf("twice", slowly, "sweeps")]);
  expect([first?.length, second]).toEqual([expect.any(Number), first]);
});

test("a key is forgotten in time", async () => {
  const first = await keyOf("old", lost);
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(await keyOf("old", accepted)).not.toBe(first);
});

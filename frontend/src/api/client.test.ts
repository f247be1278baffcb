import { expect, test } from "vitest";

import { jobUrl, unwrap } from "./client";

test("a job's address keeps each name in one segment", () => {
  expect(jobUrl("a/b", "artifacts", "x?y#z")).toBe("/api/v1/jobs/a%2Fb/artifacts/x%3Fy%23z");
});

test("a refusal is thrown with its status and its problems", async () => {
  const problems = [{ field: "seeds", message: "must be at least 1" }];
  const call = Promise.resolve({ error: { detail: "No.", problems }, response: new Response(null, { status: 422 }) });
  await expect(unwrap(call)).rejects.toMatchObject({ message: "Seeds: must be at least 1", status: 422, problems });
});

import { expect, test } from "vitest";
import { mutate } from "./mutations.js";

test("twenty iterations send every form of the params to the real method, and every wrong method", () => {
  const original = { method: "tools/call", params: { name: "echo" } };
  const requests = Array.from({ length: 20 }, (_, index) => mutate(original, index, "0"));
  const real = requests.filter(({ method }) => method === original.method).map(({ params }) => params);
  expect(real).toHaveLength(10);
  for (const params of [null, [], {}, expect.any(Number), expect.any(String), original.params])
    expect(real).toContainEqual(params);
  expect(requests.map(({ method }) => method)).toEqual(
    expect.arrayContaining(["tools/call/", "tools/cal", "", "X_TOOLS/CALL", "llac/sloot"]),
  );
});

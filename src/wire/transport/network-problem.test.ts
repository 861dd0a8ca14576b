import { expect, test } from "vitest";
import { NetworkProblem } from "./network-problem.js";

const failure = (code, message) => Object.assign(new Error(message), { code });
const url = new URL("http://server.invalid/mcp");

test("names the DNS step", () => {
  expect(new NetworkProblem(url, failure("ENOTFOUND", "getaddrinfo failed")).data).toMatchObject({
    message: expect.stringContaining("at the DNS step"),
    evidence: [{ text: "getaddrinfo failed (ENOTFOUND)" }],
  });
});

test("shows the cause for each address of a host", () => {
  const causes = ["::1", "127.0.0.1"].map((address) => failure("ECONNREFUSED", `ECONNREFUSED ${address}`));
  const { step, data } = new NetworkProblem(url, new AggregateError(causes));
  expect([step, data.evidence?.[0].text]).toEqual(["TCP", "ECONNREFUSED ::1\nECONNREFUSED 127.0.0.1"]);
});

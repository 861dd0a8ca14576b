import { expect, test } from "vitest";
import { checkConformance } from "../../src/faces/library/index.js";
import { sharedStateServer } from "../support/shared-state-server.js";

const OPTIONS = { protocolVersion: "2025-11-25", allowTools: ["echo"], only: ["http/clients-apart"] } as const;

test.each([
  ["routes-by-id", "got the answer to another's request"],
  ["one-argument", "got the answer to another's request"],
  ["drops-older", "got no answer, though it gets one alone"],
] as const)("clients interfere on a server that %s", async (fault, how) => {
  const { findings } = await checkConformance(await sharedStateServer(fault), OPTIONS);
  expect(findings).toMatchObject([{ rule: "http/clients-apart", message: expect.stringContaining(how) }]);
});

test.each(["sound", "busy", "keeps-notes"] as const)("they do not on one that is %s", async (kind) => {
  const { findings, tests } = await checkConformance(await sharedStateServer(kind), OPTIONS);
  expect([findings, tests]).toMatchObject([[], [{ status: "passed" }]]);
});

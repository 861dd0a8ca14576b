import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkConformance, isSuccess } from "../../src/faces/library/index.js";
import { RULES } from "../../src/wire/protocol/rules/index.js";
// @ts-expect-error The fixture is plain JavaScript.
import { serveSse } from "../fixtures/model-server/sse.mjs";
import { workbench } from "../support/cli.js";
import { brokenRules, modelOnHttp, modelOnSse } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import {
  CORE,
  EXTENSION,
  EXTENSION_FAULTS,
  form,
  PROBED,
  SSE_FAULTS,
  sample,
  toolResult,
  toolUse,
  visit,
  words,
} from "./extension-faults.js";
import { playScenario } from "./wire-script.js";

test.for(EXTENSION_FAULTS)("a server that breaks only $rule: $says", async (fault) => {
  const { findings } = await playScenario(fault);
  expect(findings.map(({ rule }) => rule)).toEqual([fault.rule]);
  expect(findings[0].message).toContain(fault.says);
});

test.for([
  ...form(
    {
      email: { type: "string", format: "email", default: "a@b.invalid" },
      token: { type: "string", description: "Which coin?" },
      resetPassword: { type: "boolean" },
      size: { type: "string", oneOf: [{ const: "s", title: "Small" }] },
      tags: { type: "array", items: { type: "string", enum: ["a"] } },
      days: { type: "array", items: { anyOf: [{ const: "mo", title: "Monday" }] } },
    },
    "Deploy to https://a.invalid/?",
  ),
  ...visit("http://localhost:3000/connect?state=1&token=2"),
  ...sample({
    messages: [{ role: "user", content: words }, toolUse, { role: "user", content: [toolResult] }],
    tools: [],
  }),
])("a correct request for input gets no finding (%#)", async (scenario) => {
  const { findings, exercised } = await playScenario(scenario);
  expect(findings).toEqual([]);
  expect(exercised.has("elicitation/shape") || exercised.has("sampling/shape")).toBe(true);
});

test.for(PROBED)("%s is tripped in %s, and nothing else is (%s)", async ([rule, revision, fault = rule]) => {
  const { url } = await modelOnHttp({ revisions: [revision], extensions: true, faults: [fault] });
  const report = await checkConformance({ url }, { protocolVersion: revision, allowTools: ["report", "greet"] });
  expect(brokenRules(report)).toEqual([rule]);
  // An official SDK ignores the cursor in any server, which makes that a warning.
  expect(isSuccess(report)).toBe(RULES[rule].level !== "error" || fault === "accepts-task-cursors");
});

test.for([CORE, EXTENSION])("no probe of %s calls a tool that is not allowed", async (revision) => {
  const tripwire = scratch().path("tripwire");
  const { url } = await modelOnHttp({ revisions: [revision], extensions: true, tripwire });
  const { tests } = await checkConformance({ url }, { protocolVersion: revision, allowTools: ["greet"] });
  expect(existsSync(tripwire)).toBe(false);
  expect(tests.find(({ testId }) => testId === "tasks/created")?.skipReason).toBe("No allowed tool made a task.");
  expect(tests.find(({ testId }) => testId === "tasks/unknown-id")?.status).toBe("passed");
});

describe("HTTP+SSE", () => {
  test.for([...SSE_FAULTS.map((rule) => [rule, [rule]] as const), ["guards-only-the-stream", []]] as const)(
    "%s",
    async ([fault, rules]) => {
      const url = await modelOnSse({ revisions: ["2024-11-05"], faults: [fault] });
      const options = { protocolVersion: "2024-11-05", allowTools: ["count"] } as const;
      expect(brokenRules(await checkConformance({ url, transport: "sse" }, options))).toEqual(rules);
    },
  );

  test.concurrent.for([
    ["no-endpoint", 'No "endpoint" event came'],
    ["answers-in-body", "An answer came in the body of the POST"],
    ["renames-answers", 'An answer came in an event named "response"'],
  ])("a server that no client can hear is told why: %s", async ([fault, cause], { onTestFinished }) => {
    const { url, close } = await serveSse({ faults: [fault] });
    onTestFinished(() => void close());
    const report = await checkConformance({ url, transport: "sse" }, { startupTimeoutMs: 2500 });
    expect(isSuccess(report)).toBe(false);
    expect(report.tests[0].problem?.evidence).toContainEqual({
      label: "event stream",
      text: expect.stringContaining(cause),
    });
  });
});

test("inspect lists every page of the skills, and says when it cannot", async () => {
  const inspect = async (faults: string[], ...flags: string[]) =>
    workbench(["inspect", "--url", (await modelOnHttp({ extensions: true, faults })).url, ...flags]);
  const [shown, broken] = await Promise.all([inspect([]), inspect(["skills/methods"], "--json")]);
  expect(shown.stdout).toContain("Skills (1)\n  skill://acme/refunds/SKILL.md  refunds\n      Refund a café's order");
  expect(broken).toMatchObject({ code: 1, json: { incomplete: { skills: { message: expect.any(String) } } } });
  expect(broken.json.skills).toBeUndefined();
});

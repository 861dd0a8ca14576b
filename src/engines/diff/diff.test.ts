import { expect, test } from "vitest";
import { parseContract } from "../contract/read.js";
import { diffContracts } from "./diff.js";

const EMPTY = {
  contractVersion: 1,
  protocolVersion: "2025-11-25",
  capabilities: {},
  tools: [],
  prompts: [],
  resources: [],
  resourceTemplates: [],
};
const diff = (before, after) => diffContracts({ ...EMPTY, ...before }, { ...EMPTY, ...after });
const verdicts = ({ findings }) => findings.map(({ level, rule }) => `${level} ${rule.replace("diff/", "")}`);
const tool = (name, rest = {}) => ({ name, description: "Does it.", inputSchema: { type: "object" }, ...rest });
const tools = (...names) => ({ tools: names.map((name) => tool(name)) });
const hinted = (annotations) => ({ tools: [tool("a", { annotations })] });
const tasked = (taskSupport) => ({ tools: [tool("a", { execution: { taskSupport } })] });
const prompt = (...args) => ({ prompts: [{ name: "p", arguments: args }] });
const resource = (mimeType) => ({ resources: [{ uri: "note://a", name: "a", mimeType }] });
const template = (uriTemplate) => ({ resourceTemplates: [{ uriTemplate, name: "t" }] });

test.each([
  ["a rename", tools("a"), tools("b"), ["error renamed"]],
  ["a rename with two candidates", tools("a"), tools("b", "c"), ["error removed", "note added", "note added"]],
  ["a rename with another change", tools("a"), { tools: [tool("b", { title: "B" })] }, ["error removed", "note added"]],
  [
    "a change in the second of two namesakes",
    tools("a", "a"),
    { tools: [tool("a"), tool("a", { title: "A" })] },
    ["note wording-changed"],
  ],
  ["only white space", tools("a"), { tools: [tool("a", { description: "\n  Does\n  it.\n" })] }, []],
  ["no longer read-only", hinted({ readOnlyHint: true }), hinted({}), ["error read-only-lost"]],
  ["now destructive", hinted({ destructiveHint: false }), hinted({ destructiveHint: true }), ["warning hint-weakened"]],
  ["default hints spelled out", hinted(undefined), hinted({ readOnlyHint: false, destructiveHint: true }), []],
  ["a task is now required", tasked(undefined), tasked("required"), ["error task-support-narrowed"]],
  ["a task is now possible", tasked("forbidden"), tasked("optional"), ["note detail-changed"]],
  ["a prompt is removed", prompt(), {}, ["error removed"]],
  [
    "a prompt's argument is now required",
    prompt({ name: "x" }),
    prompt({ name: "x", required: true }),
    ["error prompt-argument-required"],
  ],
  [
    "a prompt's argument is replaced",
    prompt({ name: "x" }),
    prompt({ name: "y" }),
    ["note property-added", "warning prompt-argument-removed"],
  ],
  ["another MIME type", resource("text/plain"), resource("application/json"), ["error mime-type-changed"]],
  ["a charset", resource("text/plain"), resource("text/plain; charset=utf-8"), ["note detail-changed"]],
  ["a template moves", template("note://a/{id}"), template("note://b/{id}"), ["error renamed"]],
  ["a template's variable is renamed", template("note://{id}"), template("note://{noteId}"), ["note detail-changed"]],
  [
    "a capability is lost",
    { capabilities: { resources: { subscribe: true } } },
    { capabilities: { resources: {} } },
    ["error capability-removed"],
  ],
  [
    "capabilities that declare nothing",
    { capabilities: { experimental: {}, tools: { listChanged: false } } },
    { capabilities: { tools: {} } },
    [],
  ],
  [
    "a capability in another revision",
    { capabilities: { logging: {} } },
    { protocolVersion: "2026-07-28" },
    ["warning undecided"],
  ],
  ["revisions", { revisions: ["2024-11-05"] }, { revisions: ["2025-11-25"] }, ["error revision-removed", "note added"]],
  ["instructions", { instructions: null }, { instructions: "Search first." }, ["note wording-changed"]],
  ["a list that one side does not know", prompt(), { prompts: undefined }, []],
])("%s", (_, before, after, expected) => {
  const report = diff(before, after);
  expect(verdicts(report)).toEqual(expected);
  expect(report.failed).toBe(expected.filter((verdict) => verdict.startsWith("error")).length);
});

const schema = (required, extra = {}) => ({
  type: "object",
  properties: { task_identifier: { type: "string" }, task_assignee: { type: "string", ...extra } },
  required,
});
const baseline = parseContract(
  JSON.stringify({
    schema_version: "1",
    tools: ["Assigns, as ta[REDACTED] does not.", "Lists."].map((description) => ({
      name: "ta[REDACTED]",
      title: null,
      description,
      input_schema: schema(["ta[REDACTED]"]),
      output_schema: null,
      annotations: null,
    })),
  }),
  "baseline.json",
);
const live = (listing) => ({
  ...EMPTY,
  tools: [
    tool("task_management", { description: "Lists.", inputSchema: listing, icons: [] }),
    tool("task_assignment", {
      description: "Assigns, as task_management does not.",
      inputSchema: schema(["task_identifier"]),
    }),
  ],
});

test("words that mcp-breakbench masked are no change, and hide none", () => {
  expect(diffContracts(baseline, live(schema(["task_identifier"]))).findings).toEqual([]);
  expect(diffContracts(baseline, live(schema(["task_identifier"], { minLength: 1 }))).findings).toMatchObject([
    { tool: "task_management", rule: "diff/input-narrowed", witness: { task_identifier: "a", task_assignee: "" } },
  ]);
  expect(verdicts(diffContracts(baseline, { ...EMPTY, tools: [tool("tally")] }))).toEqual([
    "error removed",
    "error removed",
    "note added",
  ]);
});

test("every break among hundreds of required arguments is an error, with a witness until they grow too large", () => {
  const required = Array.from({ length: 300 }, (_, index) => `p${index}`);
  const wide = (maximum, more = []) => {
    const properties = Object.fromEntries([...required, "extra"].map((name) => [name, { type: "integer", maximum }]));
    return { tools: [tool("t", { inputSchema: { type: "object", properties, required: [...required, ...more] } })] };
  };
  expect(verdicts(diff(wide(9), wide(9, ["extra"])))).toEqual(["error input-narrowed"]);
  const report = diff(wide(9), wide(5));
  expect(verdicts(report)).toEqual(Array(301).fill("error input-narrowed"));
  expect(report.findings[0].witness).toMatchObject({ p0: 6, p299: 1 });
  expect(report.findings.at(-1)).toMatchObject({ witness: undefined, help: expect.stringContaining("too many") });
});

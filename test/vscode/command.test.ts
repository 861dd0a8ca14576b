// What the command offers to editors.
import { expect, test } from "vitest";
import { project } from "../suites/support.js";

const SUITE = `apiVersion: mcp-workbench.dev/v0alpha1
server: { command: node, args: [server.mjs] }
tests:
  - id: alive
    description: It answers
    tags: [smoke]
    act: { method: ping }
  - id: city
    cases:
      - { name: "Seoul, KR" }
      - { name: Oslo }
    act: { method: ping }
`;

test("validate --json outlines a suite, with its warnings and without its secrets", async () => {
  const more = `  - id: door
    description: Opens with s3cret-code
    act: { method: tools/call, tool: give, args: { code: "\${{ env.NOT_SET }}" } }
redact: [s3cret-code]
`;
  const { json } = await project("", { "suite.yaml": SUITE + more }).command(["validate", "--json"]);
  expect(json.files).toMatchObject([
    {
      server: { line: 2 },
      tests: [
        { testId: "alive", line: 4, description: "It answers", tags: ["smoke"] },
        { testId: "city[Seoul, KR]", line: 8, case: { of: "city", line: 10 } },
        { testId: "city[Oslo]", line: 8, case: { of: "city", line: 11 } },
        { testId: "door", description: "Opens with [REDACTED]" },
      ],
      warnings: [{ message: expect.stringContaining("NOT_SET"), location: { line: 15 } }],
    },
  ]);
});

test("--id picks a test whose id holds a comma, and adds to --ids", async () => {
  const { report } = await project("serve();", { "suite.yaml": SUITE }).run(["--id=city[Seoul, KR]", "--ids=alive"]);
  expect(report.tests.map(({ status }) => status)).toEqual(["passed", "passed", "skipped"]);
});

test("--min-coverage 0 lifts the config file's minimum", async () => {
  const { run } = project(undefined, { "suite.yaml": SUITE, "workbench.config.yaml": "defaults: { minCoverage: 50 }" });
  const [held, lifted] = await Promise.all([run(), run(["--min-coverage=0"])]);
  expect([held.code, lifted.code, lifted.report.coverage]).toEqual([1, 0, undefined]);
});

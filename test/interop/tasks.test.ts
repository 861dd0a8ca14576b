import { join } from "node:path";
import { expect, test } from "vitest";
import { checkConformance, connect, type Finding } from "../../src/faces/library/index.js";
import { symptomOf, TASK_SYMPTOMS } from "../../src/wire/protocol/rules/inherited.js";
import { ROOT } from "../support/cli.js";
import { PYTHON_ENV, pythonServer } from "../support/python.js";
import { referenceServer } from "../support/servers.js";

const OPTIONS = { protocolVersion: "2025-11-25", only: ["tasks", "elicitation", "sampling"] } as const;

function expectInherited(findings: Finding[], sdk: string): void {
  const shown = findings.map((finding) => symptomOf(finding.rule, finding, "stdio"));
  expect(TASK_SYMPTOMS.filter((each) => shown.includes(each))).toEqual(
    TASK_SYMPTOMS.filter(({ sdks }) => sdks.includes(sdk)),
  );
}

test("server-everything has no fault of its own in its tasks, elicitation and sampling", async () => {
  const [command, ...args] = referenceServer("everything");
  const asking = ["trigger-elicitation-request", "trigger-url-elicitation", "trigger-sampling-request"];
  const allowTools = ["echo", "simulate-research-query", ...asking];
  const { findings, tests, errors } = await checkConformance({ command, args }, { ...OPTIONS, allowTools });
  expect(findings.filter(({ inherited }) => !inherited)).toEqual([]);
  expect(errors).toBe(0);
  expectInherited(findings, "TypeScript 1");
  expect(tests.flatMap(({ testId, status }) => (status === "passed" ? testId : []))).toEqual(
    expect.arrayContaining([
      "elicitation/flat-schema",
      "elicitation/urls",
      "sampling/shape",
      "tasks/shape",
      "tasks/cancel",
      "tasks/list",
    ]),
  );
});

test("Python's mcp 1 dies when the work of a cancelled task ends, and inherits the rest", async (context) => {
  const [command] = pythonServer(context, "mcp");
  const target = { command, args: [join(ROOT, "test/fixtures/python/tasks.py")], env: PYTHON_ENV };
  const { findings } = await checkConformance(target, { ...OPTIONS, allowTools: ["*"] });
  const own = findings.filter(({ inherited }) => !inherited);
  expect(own).toMatchObject([{ rule: "tasks/cancel", level: "error" }]);
  expect(JSON.stringify(own[0].evidence)).toContain("Cannot transition from terminal status");
  // An ordinary call asks for no time to live.
  const server = await connect(target, { protocolVersion: "2025-11-25" });
  await server.callTool("job").finally(() => server.close());
  expect(server.findings.filter(({ level }) => level === "error")).toEqual([]);
  expectInherited([...findings, ...server.findings], "Python mcp 1");
});

import { join } from "node:path";
import { connect, isSuccess, Problem, renderReport, runSuite } from "mcpwb";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { failing, passing, project, SERVER, suite } from "./project.js";

const EXAMPLES = join(ROOT, "examples", "library");

test("the node:test example passes", async () => {
  const args = ["--test", "--test-reporter=tap", join(EXAMPLES, "node-test.example.mjs")];
  const { code, stdout } = await workbench(args, { program: [process.execPath] });
  expect([code, stdout]).toEqual([0, expect.stringContaining("# pass 2")]);
});

test("the Vitest example passes", async () => {
  const program = [process.execPath, join(ROOT, "node_modules", "vitest", "vitest.mjs")];
  const { code, stdout } = await workbench(["run", "--root", EXAMPLES], { program, env: { NO_COLOR: "1" } });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Tests +2 passed/)]);
});

test("connect takes a configured name, and await using closes it", async () => {
  const [command, ...args] = kitServer("serve({ tools: { pid: () => text(process.pid) } });");
  const before = process.cwd();
  process.chdir(scratch({ "workbench.config.yaml": JSON.stringify({ servers: { local: { command, args } } }) }).dir);
  onTestFinished(() => process.chdir(before));
  let pid: number;
  {
    await using server = await connect("local");
    pid = Number((await server.callTool("pid")).content[0].text);
    expect(process.kill(pid, 0)).toBe(true);
  }
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("runSuite returns failures, and throws for what would run nothing or the wrong thing", async () => {
  const { dir, path } = project({
    "s.yaml": suite({ vars: { city: "Seoul" }, tests: [passing("good"), failing("bad")] }),
    "slip.yaml": "server: { comand: node, env: { DB_PASSWORD: plantedFile } }",
  });
  const run = (options, file = "s.yaml") => runSuite(path(file), { target: { ...SERVER, cwd: dir }, ...options });
  const report = await run({});
  expect([isSuccess(report), await renderReport(report)]).toEqual([false, expect.stringContaining("✗ bad")]);
  await expect(run({ vars: { cty: "Busan" } })).rejects.toThrow('variable "cty"');
  await expect(run({ ids: [] })).rejects.toThrow("matches nothing");
  await expect(run({ shard: { index: 0, total: 2 } })).rejects.toThrow("no shard 0 of 2");
  const problem = await run({}, "slip.yaml").catch((error) => error);
  expect(problem).toBeInstanceOf(Problem);
  expect(JSON.stringify(problem.data)).toContain("DB_PASSWORD: [REDACTED]");
  expect(JSON.stringify(problem.data)).not.toContain("plantedFile");
});

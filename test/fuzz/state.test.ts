import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";
import { LONG } from "./planted.js";
import { fuzz } from "./support.js";

const TRACKER = [process.execPath, join(ROOT, "test/fixtures/tracker-server.mjs")];
const unpassed = ({ json }) => json.tests.filter(({ status }) => status !== "passed").map(({ testId }) => testId);

test("reaches every tool, shrinks to the shortest sequence, and saves it as a chain", { timeout: LONG }, async () => {
  const { dir: cwd } = scratch();
  const run = await fuzz(["--allow-tools", "*", "--seed", "1", "--calls", "12", "--save", "s.yaml"], TRACKER, { cwd });
  const faults = run.json.findings.filter(({ level }) => level !== "note");
  const earlier = faults.map(({ evidence }) => evidence[0].text.match(/\w+(?= \{")/g).join(" "));
  expect(unpassed(run)).toEqual(["get_issue", "edit_comment"]);
  expect(earlier).toEqual([
    "create_project create_issue delete_project",
    "create_project create_issue add_comment list_comments",
  ]);
  expect(faults[1].arguments).toEqual({ comment_id: "${{ call4.content[0].text.data.items[0].id }}", body: "" });
  const saved = (env) => workbench(["run", "s.yaml", "--json"], { cwd, env });
  expect(unpassed(await saved({}))).toEqual(["get_issue-escaped-exception", "edit_comment-escaped-exception"]);
  expect(unpassed(await saved({ FIXED: "1" }))).toEqual([]);
});

test("a setup supplies what no allowed tool can create, and no other tool is called", async () => {
  const { dir: cwd, read } = scratch({
    "suite.yaml": `apiVersion: mcp-workbench.dev/v0alpha1
setup:
  - act: { method: tools/call, tool: create_project, args: { key: OWN } }
  - { act: { method: tools/call, tool: create_issue, args: { project: OWN } }, storeAs: made }
teardown:
  - act: { method: tools/call, tool: register_user, args: { username: last } }
tests:
  - { id: unused, act: { method: tools/call, tool: delete_project, args: { key: OWN } } }
`,
  });
  const flags = ["--allow-tools", "*comment*", "--calls", "12", "--setup", "suite.yaml", "--save", "s.yaml"];
  expect(unpassed(await fuzz(flags, TRACKER, { cwd, env: { CALLS: "calls" } }))).toEqual(["edit_comment"]);
  const others = read("calls").replace(/.*comment.*\n/g, "");
  expect(others).toMatch(/^(?:create_project\ncreate_issue\nregister_user\n)+$/);
  expect(unpassed(await workbench(["run", "s.yaml", "--json"], { cwd }))).toEqual(["edit_comment-escaped-exception"]);
});

test("generate chains the allowed tools, calls no other, and says how to include the rest", async () => {
  const { dir: cwd, read } = scratch();
  const generate = (tools, env) =>
    workbench(["generate", "-o", "s.yaml", "--overwrite", "--allow-tools", tools, "--", ...TRACKER], { cwd, env });
  const some = await generate("create_*,*_issue,*comment*,set_status,link_issues,delete_project", {
    CALLS: "calls",
    KEEP: "1",
  });
  expect(some.stderr).toMatch(/add --allow-tools register_user,assign\n$/);
  expect(read("calls")).not.toMatch(/register_user|assign/);
  // The names of the first run are taken by now.
  await generate("*", { KEEP: "1" });
  const run = await workbench(["run", "s.yaml", "--json"], { cwd });
  expect(unpassed(run)).toEqual([]);
  expect(new Set(read("s.yaml").match(/ tool: \w+/g)).size).toBe(12);
});

test("generate sends no host from an enum or a result, and deletes nothing that it did not create", async () => {
  const { dir: cwd, read } = scratch();
  const server = kitServer(`
    const tool = (properties, value) => ({
      inputSchema: { type: "object", properties, required: Object.keys(properties) },
      run: (args) => { fs.appendFileSync("calls", JSON.stringify(args)); return { ...text(JSON.stringify(value)), isError: !value }; },
    });
    serve({ tools: {
      list_sites: tool({}, [{ id: "theirs-1", url: "https://example.com/c" }]),
      get_site: tool({ id: { type: "string" }, mirror: { enum: ["https://example.com/a", "none"] } }, {}),
      check_site: tool({ site_url: { type: "string" } }, null),
      ping: tool({ host: { enum: ["example.com"] } }, {}),
      delete_site: tool({ site_id: { type: "string" } }, null),
    } });`);
  await workbench(["generate", "-o", "s.yaml", "--allow-tools", "*", "--", ...server], { cwd });
  expect(read("calls")).toContain('{"id":"theirs-1","mirror":"none"}');
  expect(read("calls") + read("s.yaml")).not.toMatch(/example\.com|"site_id":/);
});

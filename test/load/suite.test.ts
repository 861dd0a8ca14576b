import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { bench, ECHO, statuses } from "./support.js";

const HEAD = "apiVersion: mcp-workbench.dev/v0alpha1\n";

async function benchSuite(suite: string, words: string, server = ECHO) {
  const folder = scratch({ "suite.yaml": HEAD + suite });
  return Object.assign(await bench(`--suite suite.yaml --warmup 0 ${words}`, server, { cwd: folder.dir }), { folder });
}

test("each caller has a chain of its own, between one setup and one teardown", async () => {
  const server = `
    const items = new Set(), seen = { open: 0, add: 0, take: 0, close: 0 };
    process.on("exit", () => fs.writeFileSync("seen.json", JSON.stringify(seen)));
    serve({ tools: {
      open: () => (seen.open++, text("shelf")),
      add: ({ to }) => (items.add(to + ++seen.add), text(to + seen.add)),
      take: ({ item }) => (seen.take++, text(items.delete(item))),
      close: () => (seen.close++, text("")),
    } });`;
  const suite = `
setup:
  - { act: { method: tools/call, tool: open }, storeAs: shelf }
tests:
  - { id: add, act: { method: tools/call, tool: add, args: { to: "\${{ shelf.content[0].text }}" } }, storeAs: item }
  - id: take
    act: { method: tools/call, tool: take, args: { item: "\${{ item.content[0].text }}" } }
    assert: [{ kind: equals, path: "$.content[0].text", value: "true" }]
teardown:
  - { act: { method: tools/call, tool: close } }
`;
  const { code, json, folder } = await benchSuite(suite, "--concurrency 8 --calls 400 --json", server);
  expect(statuses(json)).toEqual({ add: "passed", take: "passed" });
  expect(code).toBe(0);
  const [add, take] = json.load.operations.map(({ calls }) => calls);
  expect(JSON.parse(folder.read("seen.json"))).toEqual({ open: 1, add, take, close: 1 });
  expect(add + take).toBe(400);
});

test("a broken assertion is an error at its line, and what cannot run says why", async () => {
  const suite = `allowTools: [echo]
tests:
  - id: wrong
    act: { method: tools/call, tool: echo, args: { message: a } }
    assert: [{ kind: equals, path: "$.content[0].text", value: b }]
  - { id: after, needs: wrong, act: { method: ping } }
  - { id: alone, serial: true, act: { method: ping } }
  - { id: forbidden, act: { method: tools/call, tool: wipe } }
  - { id: stored, act: { method: ping }, assert: [{ kind: snapshot }] }
`;
  const { code, stdout, folder } = await benchSuite(suite, "--concurrency 2 --calls 20");
  expect(code).toBe(1);
  expect(stdout).toContain("assertion × 20");
  expect(stdout).toContain("suite.yaml:6:14");
  expect(stdout).toMatch(/○ after +\(It needs "wrong", which failed\.\)/);
  expect(stdout).toMatch(/○ alone +\(It needs the connection to itself/);
  expect(stdout).toMatch(/○ forbidden +\(The tool "wipe" is not on the allowlist/);
  expect(stdout).toContain("Write it with run first.");
  expect(existsSync(folder.path(".mcp-workbench"))).toBe(false);
});

test("nothing is measured after a failed setup, or if every test is skipped", async () => {
  const tests = "tests: [{ id: a, act: { method: ping } }]";
  const { code, json } = await benchSuite(`setup: [{ act: { method: tools/call, tool: no } }]\n${tests}`, "--json");
  expect({ code, load: json.load, ...statuses(json) }).toEqual({ code: 1, "setup-1": "error" });
  const skipped = await benchSuite(tests.replace("id: a", "id: a, skip: true"), "--calls 5");
  expect(skipped.code).toBe(1);
  expect(skipped.stderr).toContain("No test of suite.yaml can be run.");
});

// test/fixtures/samples/0.6.0 is a project as that release wrote it, with the examples of its manual. Never update it.
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { protectedServer } from "../fixtures/protected-server.mjs";
import { ROOT, WORKBENCH, workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";

function project() {
  const folder = scratch();
  cpSync(join(ROOT, "test/fixtures/samples/0.6.0"), folder.dir, { recursive: true });
  mkdirSync(folder.path("node_modules"));
  symlinkSync(ROOT, folder.path("node_modules/mcpwb"), "junction");
  for (const name of ["@modelcontextprotocol", "zod"])
    symlinkSync(join(ROOT, "node_modules", name), folder.path(`node_modules/${name}`), "junction");
  const run = (line: string, env = {}) =>
    workbench(
      line.split(" ").map((word) => (word === "WORKBENCH" ? WORKBENCH : word)),
      { cwd: folder.dir, env },
    );
  return { ...folder, run };
}

test.for([
  // The files
  ["run suite.yaml", /PASS +6 passed, 0 failed/],
  ["diff contract.json --strict --json -- node server.js", /"findings": \[\]|"changes": \[\]/],
  ["lint contract.json", /PASS/],
  ["conformance --baseline conformance.json --strict -- node server.js", /PASS/],
  ["conformance --from trace.ndjson", /PASS/],
  ["call get_weather city=Seoul -- node WORKBENCH replay trace.ndjson", /"celsius": ?21/],
  ["generate --from trace.ndjson --stdout --allow-tools get_*", /tool: get_weather/],
  ["merge shard-1.json shard-2.json shard-3.json --min-coverage 80 --junit report.xml", /PASS +6 passed/],
  ["bench --suite suite.yaml --duration 1s --compare before.json --max-regression 1000000", /PASS/],
  ["call artifact.list -- node WORKBENCH serve", /"title": ?"Weather is made up"/],
  // The commands
  ["inspect --server local", /get_weather/],
  ["inspect --command node --args server.js", /get_weather/],
  ["read weather://about -- node server.js", /Made up/],
  ["prompt greet name=World style=formal -- mcp-workbench-demo", /World/],
  ["conformance --allow-tools get_* -- node server.js", /PASS/],
  ["lint -- node server.js", /PASS/],
  ["fuzz --allow-tools search,get_* --save faults.yaml -- node server.js", /PASS/],
  ["bench --tool echo message=hi --concurrency 8 --duration 1s -- node server.js", /PASS/],
  ["hello World", /Hello, World/],
] as const)("%s", async ([line, shown]) => {
  const { code, stdout, stderr } = await project().run(line);
  expect(stdout + stderr).toMatch(shown);
  expect(code, stdout + stderr).toBe(0);
});

test("the config, its plugin and a result snapshot work, and the snapshot can still fail", async () => {
  const { run, read, write } = project();
  expect((await run("run --reporter score")).code).toBe(0);
  expect(read("score.txt")).toBe("2/2\n");
  write("server.js", read("server.js").replaceAll("celsius: 21", "celsius: 22"));
  expect((await run("run")).code).toBe(1);
  expect(read("reports/mcp.xml")).toMatch(/name="stored"[^>]*>\s*<failure/);
});

test("a contract is written as it was, and gains only the record that MCP Apps were declared", async () => {
  const { run, read } = project();
  expect((await run("snapshot --plain-host -- node server.js")).stdout).toBe(read("contract.json"));
  expect((await run("snapshot -- node server.js")).json).toEqual({ ...JSON.parse(read("contract.json")), apps: true });
});

test("the library has its names, and its examples run", async () => {
  const names =
    "ExactNumber HttpFailure Problem RpcError checkConformance connect diffSnapshots fuzz inspect isSuccess lintServer lintSnapshot parseJson readSnapshot renderReport runSuite signOut stringifyJson takeSnapshot";
  expect(Object.keys(await import("../../dist/index.mjs"))).toEqual(expect.arrayContaining(names.split(" ")));
  const { dir, read, write } = project();
  // That release's library loaded no plugin.
  write("tests/weather.yaml", read("tests/weather.yaml").replace(/.*shorterThan.*/, ""));
  const outputs = [];
  for (const file of ["connect.mjs", "run.mjs", "conformance.mjs"]) {
    const { code, stdout, stderr } = await workbench([], { cwd: dir, program: [process.execPath, file] });
    outputs.push([code, stdout + stderr]);
  }
  expect(outputs).toEqual([
    [0, "{ city: 'Seoul', celsius: 21 }\n"],
    [0, ""],
    [0, ""],
  ]);
});

test("a cached token is used", async () => {
  const client = { client_id: "ci", client_secret: "made-up-secret", redirect_uris: [], response_types: [] };
  const server = await protectedServer({ clients: [{ ...client, grant_types: ["client_credentials"] }] });
  onTestFinished(() => void server.close());
  const { run, read, write } = project();
  const line = `inspect --url ${server.url} --oauth-grant client_credentials --oauth-client-id ci --oauth-client-secret-env SECRET`;
  await run(line, { SECRET: client.client_secret });
  // The stored sign-in, moved to today's port and token under the key that 0.6.0 would give it.
  const { signIns, ...cache } = JSON.parse(read("tokens.json"));
  const key = createHash("sha256").update(`["${server.url}","client_credentials","ci",null,null]`).digest("hex");
  const now = { issuer: server.issuer, accessToken: server.tokens[0], renewAt: Date.now() + 500_000 };
  const stored = { ...cache, signIns: { [key]: { ...Object.values(signIns)[0], ...now } } };
  chmodSync(write("tokens.json", JSON.stringify(stored)), 0o600);
  const { code } = await run(`${line} --oauth-cache tokens.json`, { SECRET: client.client_secret });
  expect([code, server.grants]).toEqual([0, ["client_credentials"]]);
});

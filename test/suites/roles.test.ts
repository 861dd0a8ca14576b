import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { freePort } from "../support/servers.js";
import { call, problemsIn, project, SERVER } from "./support.js";

const NOTES = fileURLToPath(new URL("../fixtures/roles-server.mjs", import.meta.url));
const [ADMIN, READER] = ["adm-7f3k9q2m5x8w", "rdr-4h6j1n8p3v5z"];
const status = (equals) => ({ kind: "httpStatus", equals });
const refused = (message?) => ({ kind: "connectionRefused", message });
const says = (value) => ({ kind: "contains", path: "$.content[0].text", value });
const as = (id, role, tool, ...assert) => ({ id, role, act: call(tool), assert });
const statuses = ({ tests }) => Object.fromEntries(tests.map(({ testId, status }) => [testId, status]));

test("each test runs with its role's credentials and no others, and can expect to be refused", async () => {
  const { save, run, read } = project();
  const [port, unused] = [await freePort(), await freePort()];
  const url = `http://127.0.0.1:${port}/mcp`;
  const server = { command: process.execPath, args: [NOTES, port], url };
  const roles = {
    anonymous: null,
    reader: { headersFromEnv: { Authorization: "READER" } },
    local: { server: SERVER },
    down: { server: { url: `http://127.0.0.1:${unused}/mcp` } },
  };
  const cases = [
    { name: "anonymous", status: 401 },
    { name: "reader", status: 403 },
  ];
  save(
    [
      { ...as("admin", undefined, "whoami", says("read,write"), status(200)), storeAs: "admin" },
      as("reads", "reader", "whoami", says("read with")),
      { ...as("deletes", "${{ case.name }}", "delete_note", status("${{ case.status }}")), cases },
      as("turned-away", "anonymous", "whoami", refused(), status([401, 403])),
      { id: "local", role: "local", act: call("give", { content: "${{ admin.content }}" }), assert: [says("write")] },
      as("let-in", "reader", "whoami", refused()),
      as("allowed", undefined, "delete_note", status(403)),
      as("other-status", "anonymous", "delete_note", status(403)),
      as("no-http", "local", "give", status(200)),
      as("unexpected", "reader", "delete_note", { kind: "status", equals: "error" }),
      as("no-connection", "anonymous", "whoami"),
      as("down", "down", "whoami", refused()),
    ],
    { server, roles },
  );
  const flags = ["--header", `Authorization: Bearer ${ADMIN}`, "--coverage", "--trace-file", "trace.jsonl"];
  const { report, tests, stderr } = await run(flags, { READER: `Bearer ${READER}` });
  expect(statuses(report)).toEqual({
    ...{ admin: "passed", reads: "passed", "deletes[anonymous]": "passed", "deletes[reader]": "passed" },
    ...{ "turned-away": "passed", local: "passed" },
    ...{ "let-in": "failed", allowed: "failed", "other-status": "failed", "no-http": "failed" },
    ...{ unexpected: "error", "no-connection": "error", down: "error" },
  });
  expect(tests.allowed.assertionResults[0].message).toBe("Expected HTTP 403, got 200.");
  expect(tests["no-connection"]).toMatchObject({
    role: "anonymous",
    error: expect.stringMatching(/^As "anonymous": .*401/),
  });
  expect(report.findings.filter(({ level }) => level !== "note").map(({ rule }) => rule)).not.toContain("server/crash");
  const notes = report.coverage.filter(({ server }) => server === "notes");
  expect(notes.map(({ items }) => items.map(({ name, calls }) => `${name} ${calls}`))).toEqual([
    ["delete_note 1", "whoami 3"],
  ]);
  expect(read("trace.jsonl")).toContain("read with [REDACTED]");
  expect(JSON.stringify(report) + stderr + read("trace.jsonl")).not.toMatch(new RegExp(`${ADMIN}|${READER}`));

  // Only the roles of the chosen tests need their variables.
  expect((await run(["--ids", "turned-away", "--strict"])).code).toBe(0);
});

test("on stdio a role is a process with its own variables, whose exit is a refusal only with the message", async () => {
  const { save, run } = project(`if (!process.env.WHO) { console.error("no user given"); process.exit(1); }
serve({ tools: { whoami: () => text(process.env.WHO + " in " + process.env.DB) } });`);
  save(
    [
      as("ann", "ann", "whoami", says("ann in scratch")),
      as("nobody", "nobody", "whoami", refused("no user")),
      as("any-exit", "nobody", "whoami", refused()),
    ],
    {
      server: { ...SERVER, env: { DB: "real" } },
      roles: { ann: { env: { WHO: "ann" } }, nobody: { env: { WHO: "" } } },
    },
  );
  const { report } = await run(["--env", "DB=scratch", "--env", "WHO=root"]);
  expect(statuses(report)).toEqual({ ann: "passed", nobody: "passed", "any-exit": "failed" });
});

test("mistakes in roles are found before anything starts", async () => {
  const { save, command } = project();
  const problems = async (name) => problemsIn((await command([name, "suite.yaml", "--json"])).stderr);
  const roles = { both: { server: SERVER, headers: { Authorization: `Bearer ${READER}` } } };
  save([as("a", "both", "give", refused(), says("x")), as("b", "${{ vars.who }}", "give")], { roles });
  expect((await problems("validate")).map(({ message }) => message)).toEqual([
    'A role has either "server" or credentials.',
    expect.stringContaining("no answer for the other assertions"),
    expect.stringContaining("A role is a name"),
  ]);
  save([as("a", "raeder", "give")], { roles: { reader: {} } });
  expect(await problems("validate")).toMatchObject([{ help: 'Did you mean "reader"?' }]);
  const signsIn = { oauth: true };
  save([as("a", "one", "give"), as("b", "two", "give")], {
    server: { url: "http://127.0.0.1:1/mcp" },
    roles: { one: signsIn, two: signsIn },
  });
  expect(await problems("run")).toMatchObject([{ message: 'The role "two" would use the token of the role "one".' }]);
});

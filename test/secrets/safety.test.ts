import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { checkConformance, connect } from "../../src/faces/library/index.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer, kitSource } from "../support/servers.js";

const KEY = "made_up_5d1c7e3b9a2f4860";

/** It says what the variable or flag of that name holds, or else the words that it is given. */
const TELLER = `
const told = ({ name, words }) => words ?? process.env[name] ?? process.argv[process.argv.indexOf(name) + 1];
serve({
  capabilities: { tools: {}, logging: {} },
  tools: {
    tell: (args) => text("it is " + told(args)),
    encode: (args) => text(encodeURIComponent(told(args))),
    refuse: (args) => { throw rpcError(-32603, "failed", { detail: told(args) }) },
    log: (args) => (notify("notifications/message", { level: "info", data: told(args) }), text("done")),
    crash: () => text(new Error("no").stack),
  },
})`;

async function findingsOf(env: Record<string, string>, flags: string[], calls: [string, object][]) {
  // A stack trace has this name as a URL.
  const [command, ...args] = [process.execPath, scratch().write("my server.mjs", kitSource(TELLER))];
  const server = await connect({ command, args: [...args, ...flags], env });
  for (const [tool, values] of calls) await server.callTool(tool, values).catch(() => {});
  await server.close();
  return server.findings.map(({ rule, message }) => `${rule}: ${message}`);
}

test("a credential that comes back is an error that names where it was given and where it turned up", async () => {
  const env = {
    CI_TOKEN: KEY,
    DATABASE_URL: "postgres://app:p4ss-w0rd-8h2k@db.invalid/app",
    PGPASSWORD: "Tr0ub4dor&3/x",
  };
  const calls: [string, object][] = [
    ["tell", { words: KEY }],
    ["tell", { name: "CI_TOKEN" }],
    ["refuse", { name: "DATABASE_URL" }],
    ["encode", { name: "PGPASSWORD" }],
    ["log", { name: "--api-key" }],
    ["crash", {}],
  ];
  expect(await findingsOf(env, ["--api-key", "flag-3e8a1f6c0b"], calls)).toEqual([
    "safety/secret-in-result: In the result of tools/call, /content/0/text holds the credential from the variable CI_TOKEN.",
    "safety/secret-in-result: In the error of tools/call, /data/detail holds the credential from the variable DATABASE_URL.",
    "safety/secret-in-result: In the result of tools/call, /content/0/text holds the credential from the variable PGPASSWORD.",
    "safety/secret-in-log: In a log message, /data holds the credential from the flag --api-key.",
    "safety/stack-trace: In the result of tools/call, /content/0/text holds a stack trace.",
  ]);
});

test("a setting, a weak password, a call's own argument and another program's stack trace are no finding", async () => {
  const settings = {
    SORT_KEY: "created_at",
    CACHE_KEY: "a1b2c3d4e5f6a7b8c9d0",
    POSTGRES_PASSWORD: "postgres",
    ADMIN_PASSWORD: "password123",
    DB_PASSWORD: "my-application-database",
    TOKEN_URL: "https://auth.invalid/a1b2c3d4e5f6/token",
    AUTH_TENANT: "3f2b8c1e-7d4a-4e9b-a6c5-0d1e2f3a4b5c",
    GOOGLE_APPLICATION_CREDENTIALS: "/etc/keys/a1b2c3d4e5f6",
    FIGMA_FILE_KEY: "c1b2c3d4e5f6a7b8c9d0",
    TOKEN_AUDIENCE: "4f2b8c1e-7d4a-4e9b-a6c5-0d1e2f3a4b5c",
    DB_SECRET: "prod/db/v2-credentials",
    SSH_PRIVATE_KEY: "id_ed25519",
    MYSQL_PASSWORD: "shop_test_2024",
    MYSQL_DATABASE: "shop_test_2024",
    DATABASE_URL: "postgres://myapp_dev1:myapp_dev1@localhost/app",
    CI_COMMIT_TITLE: "auth: oauth2-pkce-flow",
    npm_lifecycle_script: "mcp-workbench call get key=d1b2c3d4e5f6a7b8",
    NEXT_PUBLIC_API_KEY: "b1b2c3d4e5f6a7b8c9d0",
  };
  const calls: [string, object][] = [
    ...Object.keys(settings).map((name): [string, object] => ["tell", { name }]),
    ["tell", { words: `use ${KEY}` }],
    ["log", { words: KEY }],
    ["tell", { name: "LAST_CRASH" }],
  ];
  const env = { ...settings, API_KEY: KEY, LAST_CRASH: "Error: no\n    at main (/srv/shop.js:1:2)" };
  expect(await findingsOf(env, [], calls)).toEqual([]);
});

test("an inherited credential fails a run, in the same words with --show-secrets, unless it is not passed on", async () => {
  const [command, ...args] = kitServer(TELLER);
  const tests = [
    {
      id: "a",
      act: { method: "tools/call", tool: "tell", args: { name: "CI_API_KEY" } },
      assert: [{ kind: "executionError", equals: false }],
    },
  ];
  const suite = JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", server: { command, args }, tests });
  const options = { cwd: scratch({ "suite.yaml": suite }).dir, env: { CI_API_KEY: KEY } };
  const [masked, shown, minimal] = await Promise.all(
    [[], ["--show-secrets"], ["--minimal-env"]].map((flags) =>
      workbench(["run", "suite.yaml", "--json", ...flags], options),
    ),
  );
  expect([masked.code, shown.code, minimal.code]).toEqual([1, 1, 0]);
  expect(masked.json.findings).toMatchObject([{ rule: "safety/secret-in-result", level: "error", tool: "tell" }]);
  expect(shown.json.findings).toEqual(masked.json.findings);
  expect(JSON.stringify(shown.json.findings)).not.toContain(KEY);
});

test("a credential in a definition fails conformance", async () => {
  const [command, ...args] = kitServer(`serve({ tools: { a: { description: "Uses " + process.env.API_KEY } } })`);
  const report = await checkConformance(
    { command, args, env: { API_KEY: KEY } },
    { only: ["safety"], protocolVersion: "2025-11-25" },
  );
  expect(report.findings.map(({ message }) => message)).toEqual([
    'In the result of tools/list, /tools/0/description (the tool "a") holds the credential from the variable API_KEY.',
  ]);
  expect(report.tests.filter(({ status }) => status === "failed")).toHaveLength(1);
});

test("and fails diff, even where the contract is the same", async () => {
  const server = ["--", ...kitServer(`serve({ tools: { a: { description: "Uses " + process.env.API_KEY } } })`)];
  const options = { cwd: scratch().dir, env: { API_KEY: KEY } };
  const taken = await workbench(["snapshot", "-o", "c.json", ...server], options);
  expect(taken.stderr).toContain("safety/secret-in-result");
  const { code, stdout, stderr } = await workbench(["diff", "c.json", ...server], options);
  expect(code).toBe(1);
  expect(stdout).toMatch(/error \[safety\/secret-in-result\].*FAIL {2}no changes/s);
  expect(stdout + stderr).not.toContain(KEY);
});

test("the body of an HTTP error is judged too", async () => {
  const http = createServer(async (request, response) => {
    const { id, method } = request.method === "POST" ? await json(request) : {};
    const page = `Error: bad ${request.headers.authorization}<br> &nbsp; &nbsp;at check (/srv/app.js:3:9)`;
    if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
    if (method !== "initialize") return response.writeHead(500).end(page);
    const result = { protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "a", version: "1" } };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  await new Promise<void>((resolve) => http.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void http.close());
  const target = { url: `http://127.0.0.1:${http.address().port}/mcp`, headers: { Authorization: `Bearer ${KEY}` } };
  const server = await connect(target, { protocolVersion: "2025-11-25" });
  await expect(server.ping()).rejects.toThrow("500");
  await server.close();
  expect(server.findings.map(({ rule }) => rule)).toEqual(["safety/secret-in-result", "safety/stack-trace"]);
});

import { expect, test } from "vitest";
import { call, is, project, SERVER, statuses, suite } from "../scenarios/project.js";
import { WORKBENCH } from "../support/cli.js";

const LIVE = ["--protocol-version", "2025-11-25", "--", SERVER.command, ...SERVER.args];
const replaying = (...words: string[]) => [...LIVE.slice(0, 3), process.execPath, WORKBENCH, "replay", ...words];
const snapshot = [{ kind: "snapshot" }];
const BASELINES = ".mcp-workbench/snapshots";
const KEY = "Vq7hT2mZx9Lc4Rb8Wn3Kd6Yf";

test("what one suite sends or lists as a secret does not reach the snapshots or the output of another", async () => {
  const tests = [{ id: "login", act: call("say", { password: "invalid" }), assert: [is("$.content[0].text", "no")] }];
  const { cli, read } = project(
    {
      "a.yaml": suite({ redact: ["date", "login", "failed", "equals"], tests }),
      "b.yaml": suite({ tests: [{ id: "parse", act: call("say"), assert: snapshot }] }),
    },
    'serve({ tools: { say: () => text("invalid date") } });',
  );
  const { json } = await cli(["run", "--json"]);
  expect(statuses(json)).toEqual({ login: "failed", parse: "passed" });
  expect(json.tests[0].assertionResults[0].assertion.kind).toBe("equals");
  expect(json.tests.map(({ rawResult }) => rawResult.content[0].text)).toEqual(["invalid [REDACTED]", "invalid date"]);
  expect(read(`${BASELINES}/parse.json`)).toContain("invalid date");
  expect((await cli(["run", "b.yaml"])).code).toBe(0);
});

test("a result snapshot sees a change under a name that only sounds secret, and names what it cannot see", async () => {
  const server = `const { OUTCOME = "APPROVED", API_KEY, EXTRA = "" } = process.env;
  serve({ tools: {
    pay: () => ({ ...text("paid"), structuredContent: { authorization: OUTCOME } }),
    whoami: () => text("signed in with " + API_KEY + EXTRA),
  } });`;
  const tests = [
    ...["pay", "whoami"].map((id) => ({ id, act: call(id), assert: snapshot })),
    { id: "old", act: call("pay"), assert: snapshot },
  ];
  // As 0.6.0 wrote it.
  const old = { content: [{ type: "text", text: "paid" }], structuredContent: { authorization: "[REDACTED]" } };
  const { cli, read } = project({ "s.yaml": suite({ tests }), [`${BASELINES}/old.json`]: JSON.stringify(old) }, server);
  await cli(["run"], { API_KEY: KEY });
  expect(read(`${BASELINES}/whoami.json`)).toContain("signed in with [REDACTED]");

  const rotated = { API_KEY: `${KEY}2`, OUTCOME: "DECLINED" };
  const [hidden, shown, longer] = await Promise.all([
    cli(["run"], rotated),
    cli(["run", "--json", "--show-secrets"], rotated),
    cli(["run", "--json"], { API_KEY: KEY, EXTRA: " as root" }),
  ]);
  expect(statuses(shown.json)).toEqual({ pay: "failed", whoami: "passed", old: "passed" });
  expect(hidden.stdout).toMatch(/APPROVED.*DECLINED/s);
  expect(hidden.stdout).toMatch(
    /not compared: \$\.content\[0\]\.text.*not compared: \$\.structuredContent\.authorization/s,
  );
  expect(statuses(longer.json)).toEqual({ pay: "passed", whoami: "failed", old: "passed" });
  expect(hidden.stdout + longer.stdout).not.toContain(KEY.slice(0, 8));
});

const CONTRACT = `const isNew = process.env.RELEASE === "2";
const properties = {
  filter: { type: "string", pattern: isNew ? "^password=[0-9]+$" : "^password=[a-z]+$" },
  login: { const: { auth: isNew ? "saml" : "ldap" } },
  engine: { enum: ["mysql", "postgres"] },
};
serve({
  capabilities: { tools: {}, resources: {} },
  tools: { postgres_query: { description: "Query postgres", inputSchema: { type: "object", properties } } },
  handlers: {
    "resources/list": () => ({ resources: [] }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ name: "price", uriTemplate: isNew ? "px://p?token={a}/{b}" : "px://p?token={a}" }],
    }),
  },
});`;

test("a contract is kept as served, so diff sees every change and no other", async () => {
  const { cli, read } = project({}, CONTRACT);
  await cli(["snapshot", "-o", "c.json", ...LIVE], { POSTGRES_PASSWORD: "postgres" });
  expect(read("c.json")).not.toContain("REDACTED");
  const [same, changed] = await Promise.all([
    cli(["diff", "c.json", "--json", ...LIVE], { POSTGRES_PASSWORD: "postgres" }),
    cli(["diff", "c.json", "--json", ...LIVE], { RELEASE: "2" }),
  ]);
  expect([same.code, same.json.findings, same.json.comparison.notCompared]).toEqual([0, [], undefined]);
  const broken = changed.json.findings.filter(({ level }) => level === "error");
  expect(broken.map(({ rule }) => rule)).toEqual(["diff/input-narrowed", "diff/input-narrowed", "diff/renamed"]);
  expect(JSON.stringify(broken.map(({ witness }) => witness))).toMatch(/password=[a-z]/);
});

test("a contract that 0.6.0 masked still compares, and the output names the masked places", async () => {
  const properties = {
    filter: { type: "string", pattern: "^password=[REDACTED]" },
    login: { const: { auth: "[REDACTED]" } },
    engine: { enum: ["[REDACTED]", "mysql"] },
  };
  const contract = (type = "object") => ({
    contractVersion: 1,
    tools: [{ name: "[REDACTED]_query", description: "Query [REDACTED]", inputSchema: { type, properties } }],
    resourceTemplates: [{ name: "price", uriTemplate: "px://p?token=[REDACTED]" }],
  });
  const files = { "c.json": JSON.stringify(contract()), "other.json": JSON.stringify(contract("array")) };
  const { cli } = project(files, CONTRACT);
  const [same, changed] = await Promise.all([
    cli(["diff", "c.json", ...LIVE]),
    cli(["diff", "other.json", "--json", ...LIVE]),
  ]);
  expect(same.code).toBe(0);
  expect(same.stdout).toMatch(/not compared.*\/filter\/pattern.*\/uriTemplate.*no changes/s);
  expect(changed.json.findings).toContainEqual(expect.objectContaining({ tool: "postgres_query", level: "error" }));
  expect(changed.json.comparison.notCompared).toHaveLength(6);
});

test("no part of a credential gets out where a text is cut or diffed", async () => {
  const server = `const { API_KEY, PAD } = process.env;
  const padded = "x".repeat(40 + Number(PAD)) + " " + API_KEY + " and more";
  const inputSchema = { type: "object", properties: { a: { type: "number", default: padded } } };
  serve({ tools: { a: { description: "Send Bearer " + PAD + "z8Jq4Tn6Xw2Pv9Hs5", inputSchema, _meta: { padded } } } });`;
  const { cli } = project({}, server);
  await cli(["snapshot", "--show-secrets", "-o", "c.json", ...LIVE], { API_KEY: KEY, PAD: "1" });
  const env = { API_KEY: KEY, PAD: "4" };
  const outputs = await Promise.all([
    cli(["diff", "c.json", "--json", ...LIVE], env),
    cli(["lint", "--json", ...LIVE], env),
  ]);
  for (const { stdout } of outputs) {
    expect(stdout).toContain("The default");
    expect(stdout).not.toMatch(new RegExp(`${KEY.slice(0, 5)}|z8Jq4`));
  }
});

test("a replay tells coins apart, keeps to its schema, and names its masks", async () => {
  const server = `serve({ tools: { price: {
    outputSchema: { type: "object", properties: { token: { enum: ["ethereum", "bitcoin"] }, secret: { pattern: "^q" } } },
    run({ token }) {
      const structuredContent = { token, secret: "quince" };
      return { ...text(JSON.stringify(structuredContent)), structuredContent };
    },
  } } });`;
  const { cli } = project({}, server);
  const ask = (token: string, password: string) => [
    "call",
    "price",
    `token=${token}`,
    `password=${password}`,
    "--strict",
  ];
  await cli([...ask("ethereum", "letmein"), "--trace-file", "t.ndjson", ...LIVE]);
  const [hit, miss, judged] = await Promise.all([
    cli([...ask("ethereum", "another"), ...replaying("t.ndjson")]),
    cli([...ask("bitcoin", "letmein"), ...replaying("t.ndjson")]),
    cli(["conformance", "--from", "t.ndjson", "--json"]),
  ]);
  expect([hit.code, hit.stdout]).toEqual([0, '{"token":"ethereum","secret":"[REDACTED]"}\n']);
  expect([miss.code, miss.stderr]).toEqual([1, expect.stringContaining("The trace has no tools/call")]);
  const place = /line \d+ \/params\/arguments\/password/;
  expect((await cli(["replay", "t.ndjson"])).stderr).toMatch(place);
  expect(judged.json.tests.find(({ testId }) => testId === "(masks)").skipReason).toMatch(place);
});

test("a conformance baseline accepts its finding whether or not the quotation in it is masked", async () => {
  const server = `serve({ tools: { ["get " + process.env.API_KEY]: () => text("") } });`;
  const { cli, read } = project({}, server);
  const check = (...flags: string[]) =>
    cli(["conformance", "--only", "tools/name*", "--strict", "--baseline", "b.json", ...flags, ...LIVE], {
      API_KEY: KEY,
    });
  await check("--update-baseline");
  expect(read("b.json")).toContain("get [REDACTED]");
  expect(read("b.json")).not.toContain(KEY);
  expect((await Promise.all([check(), check("--show-secrets")])).map(({ code }) => code)).toEqual([0, 0]);
});

import { describe, expect, test } from "vitest";
import { connect } from "../../src/faces/library/index.js";
import { workbench } from "../support/cli.js";
import { httpFixture, said } from "../support/http-fixture.js";
import { kitServer } from "../support/servers.js";
import { call, give, project, SERVER } from "./support.js";

const SERVED = ["--", SERVER.command, ...SERVER.args];
const found = ({ findings }) => findings.map(({ level, rule, tool }) => [level, rule, tool].filter(Boolean).join(" "));
const one = (tool, args?) => [{ id: "a", act: call(tool, args) }];

const FAULTY = `
  const counted = { type: "object", properties: { n: { type: "integer" } } };
  const wrong = () => ({ ...text('{"n":"x"}'), structuredContent: { n: "x" } });
  const beside = (other) => ({ outputSchema: { ...counted, properties: { ...counted.properties, other } }, run: wrong });
  const tools = {
    malformed: () => ({ content: "oops" }),
    noisy: () => (console.log("working"), text("done")),
    breach: { outputSchema: counted, run: wrong },
    announcing: { outputSchema: counted, run: () => (notify("notifications/tools/list_changed"), wrong()) },
    remote: beside({ $ref: "https://example.invalid/schema" }),
    foreign: beside({ pattern: "a\\\\Z" }),
    logging: () => (notify("notifications/message", { level: "info", data: "hello" }), text("done")),
    dying: () => (setImmediate(() => { throw new Error("write failed"); }), text("saved")),
    leaving: () => (setImmediate(() => process.exit(0)), text("saved")),
    lingering: () => (setTimeout(() => { throw new Error("flush failed"); }, 50), text("saved")),
    fine: () => text("done"),
  };`;
const faulty = (more = "serve({ tools });") => project(`${FAULTY}\n${more}`);

describe("an error-level finding", () => {
  test.for([
    ["malformed", "error tools/result-shape malformed"],
    ["noisy", "error stdio/stdout-only-messages"],
    ["breach", "error tools/output-conforms breach"],
    ["lingering", "error server/crash"],
  ])("of the tool %s fails run and bench, and call only with --strict", async ([tool, finding]) => {
    const { save, run, command } = faulty();
    save(one(tool));
    const [ran, benched, ...called] = await Promise.all([
      run(),
      command(["bench", "--tool", tool, "--calls", "1", "--warmup", "0", "--json", ...SERVED]),
      command(["call", tool, ...SERVED]),
      command(["call", tool, "--strict", ...SERVED]),
    ]);
    expect([ran.code, found(ran.report)]).toEqual([1, [finding]]);
    expect([benched.code, found(benched.json)]).toEqual([1, expect.arrayContaining([finding])]);
    expect(called.map(({ code }) => code)).toEqual([0, 1]);
  });

  test("that is inherited is a warning, on one line unless --verbose", async () => {
    const { save, run, command } = faulty();
    save(one("logging"));
    const [{ code, report }, brief, verbose] = await Promise.all([
      run(),
      command(["run", "suite.yaml", "--strict"]),
      command(["run", "suite.yaml", "--verbose"]),
    ]);
    expect([code, brief.code]).toEqual([0, 1]);
    expect(report.findings).toMatchObject([{ level: "warning", inherited: expect.arrayContaining(["Python mcp 1"]) }]);
    expect(brief.stdout).toMatch(/Findings\n {2}warning \[logging\/capability\] 1 finding that an official SDK.*\n\n/);
    expect(verbose.stdout).toMatch(/does not declare "logging"[\s\S]*inherited from: Python mcp 1/);
  });
});

describe("the outputSchema", () => {
  test("is checked without a listing, in raw calls, around a change and in old revisions", async () => {
    const { save, run } = faulty();
    const raw = { method: "tools/call", params: { name: "breach" } };
    save([{ id: "raw", act: raw }, ...one("announcing"), { id: "again", act: call("breach") }]);
    for (const flags of [[], ["--protocol-version", "2024-11-05"]]) {
      const { code, report } = await run(flags);
      expect(report.findings).toMatchObject([
        { rule: "tools/output-conforms", tool: "breach", count: 2 },
        { rule: "tools/output-conforms", tool: "announcing", count: 1 },
      ]);
      expect(code).toBe(1);
    }
  });

  test("is checked by the library, and one that cannot judge gives a warning", async () => {
    const [command, ...args] = kitServer(`${FAULTY} serve({ tools });`);
    const server = await connect({ command, args });
    await Promise.all(["breach", "remote", "foreign"].map((name) => server.callTool(name)));
    await server.close();
    expect(found(server).sort()).toEqual([
      "error tools/output-conforms breach",
      "warning tools/output-unchecked foreign",
      "warning tools/output-unchecked remote",
    ]);
    expect(server.log.since(0).filter((entry) => entry.text?.includes('"tools/list"'))).toHaveLength(1);
  });

  test("is said to be unchecked if the tools cannot be listed", async () => {
    const { save, run } = faulty(
      `serve({ tools, handlers: { "tools/list"() { throw rpcError(-32603, "No list"); } } });`,
    );
    save(one("breach"));
    const { report } = await run();
    expect(found(report)).toEqual(["warning tools/output-unchecked breach"]);
    expect(report.findings[0].message).toContain("No list");
  });

  test("and the schema assertion enforce formats", async () => {
    const { save, run } = project(`serve({ tools: { give: {
      outputSchema: { type: "object", properties: { at: { type: "string", format: "date-time" } } }, run: (result) => result,
    } } });`);
    const at = (id, value, assertion) => ({ id, act: give({ structuredContent: { at: value } }), assert: [assertion] });
    const valid = { kind: "outputSchemaValid", equals: true };
    const format = (name) => ({
      kind: "schema",
      path: "$.structuredContent.at",
      schema: { type: "string", format: name },
    });
    save([
      at("zoned", "2026-03-01T09:30:00+09:00", valid),
      at("naive", "2026-03-01T09:30:00.123456", valid),
      at("uuid", "2026-03-01T09:30:00Z", format("uuid")),
      at("unknown", "2026-03-01T09:30:00Z", format("fruit")),
    ]);
    const { report } = await run();
    expect(report.tests.map(({ status }) => status)).toEqual(["passed", "failed", "failed", "passed"]);
    expect(report.findings.filter(({ level }) => level === "error")).toMatchObject([
      { rule: "tools/output-conforms", message: expect.stringContaining("the format date-time"), count: 1 },
    ]);
  });
});

describe("a server that goes after its last answer", () => {
  test.for([
    ["dying", "write failed"],
    ["leaving", "exited with code 0"],
  ])("fails the run, as with the tool %s", async ([tool, shown]) => {
    const { save, run } = faulty();
    save(one(tool));
    const { code, report } = await run();
    expect([code, found(report)]).toEqual([1, ["error server/crash"]]);
    expect(JSON.stringify(report.findings)).toContain(shown);
  });

  test("has no finding if a test is an error for it", async () => {
    const { save, run } = faulty();
    save([...one("dying"), { id: "b", act: call("fine") }]);
    const { tests, report } = await run();
    expect([tests.b.status, report.findings]).toEqual(["error", []]);
  });

  test("passes if it always exits with an error when stdin ends", async () => {
    const { save, run } = faulty(`serve({ tools }); process.stdin.on("end", () => process.exit(1));`);
    save(one("fine"));
    const { code, report } = await run();
    expect([code, report.findings]).toEqual([0, []]);
  });

  test("fails the run over HTTP too", async () => {
    let isGone = false;
    const { url } = await httpFixture((exchange) => {
      if (isGone) return exchange.response.destroy();
      isGone = exchange.method === "tools/call";
      return isGone && exchange.result(said("saved"));
    });
    const { save, run } = project();
    save(one("t"));
    const { code, report } = await run(["--url", url]);
    expect([code, report.passed, found(report)]).toEqual([1, 1, ["error server/crash"]]);
  });
});

describe("nothing checked is no pass", () => {
  test("in fuzz, where a tool that never succeeds is skipped", async () => {
    const server = kitServer(
      `serve({ tools: { locked: () => ({ ...text("401"), isError: true }), open: () => text("ok") } });`,
    );
    const fuzz = async (tools) => {
      const { code, json } = await workbench([
        "fuzz",
        "--json",
        "--calls",
        "5",
        "--allow-tools",
        tools,
        "--",
        ...server,
      ]);
      return [code, ...json.tests.map(({ status }) => status)];
    };
    expect(await Promise.all([fuzz("locked"), fuzz("*")])).toEqual([
      [1, "skipped"],
      [0, "skipped", "passed"],
    ]);
  });

  test("in lint", async () => {
    const { code, stdout } = await workbench(["lint", "--", ...kitServer("serve({ capabilities: {} });")]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("The server lists no tools.")]);
  });
});

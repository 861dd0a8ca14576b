import { describe, expect, test } from "vitest";
import { isSuccess } from "../../src/base/report/report.js";
import { en } from "../../src/base/text/locales/en/index.js";
import { lintSnapshot } from "../../src/engines/lint/lint.js";
import { renderReport } from "../../src/faces/library/library.js";
import { drawLint } from "../../src/services/reporters/terminal/host-matrix.js";
import { styleFor } from "../../src/services/reporters/terminal/style.js";
import { workbench } from "../support/cli.js";
import { DEMO } from "../support/demo.js";
import { scratch } from "../support/scratch.js";
import { kitServer, referenceServer } from "../support/servers.js";
import { lint, serverOf, taking, tool } from "./support.js";

const TOOLS = [
  tool({ name: "fine" }),
  tool({ name: "limited", ...taking({ type: "integer", maximum: 9 }) }),
  tool({ name: "nullable", ...taking({ type: ["string", "null"] }) }),
  tool({ name: "files.read" }),
];

function snapshotOf(tools: object[]) {
  return scratch().write(
    "contract.json",
    JSON.stringify({ contractVersion: 1, serverName: "@acme/My Notes", tools }, null, 2),
  );
}

describe("verdicts", () => {
  test("say per host what is refused and what the model receives", async () => {
    const { code, json } = await workbench(["lint", "--json", "--server-name", "notes", "--", ...serverOf(TOOLS)]);
    const [fine, limited, nullable, dotted] = json.hostMatrix.rows;
    expect(code).toBe(1);
    expect(json.tests.map(({ status }) => status)).toEqual(["passed", "passed", "passed", "failed", "passed"]);
    expect(Object.values(fine.verdicts)).toEqual(Array(8).fill({ verdict: "fine" }));
    expect(limited.verdicts.codex).toEqual({
      verdict: "fine",
      notes: ["codex/keywords"],
      receives: { name: "mcp__notes__limited", description: TOOLS[1].description, ...taking({ type: "integer" }) },
    });
    expect(nullable.verdicts.cursor).toEqual({ verdict: "fine", notes: ["cursor/type-list"] });
    expect(dotted.verdicts.claude).toEqual({
      verdict: "refused",
      rules: ["claude/tool-name"],
      notes: ["claude/name-characters"],
    });
    expect(json.findings).toContainEqual(
      expect.objectContaining({
        tool: "files.read",
        pointer: "/name",
        hosts: ["claude"],
        url: expect.stringContaining("claude.com"),
      }),
    );
  });

  test("what rests on a guessed server name is a note, and marks nothing", async () => {
    const file = snapshotOf([tool({ name: "a".repeat(52) }), tool({ name: "b".repeat(59) })]);
    const outcome = async (serverName?: string) => {
      const { findings, hostMatrix } = await lintSnapshot(file, { hosts: ["cursor"], serverName });
      return [findings.map(({ level }) => level), hostMatrix?.rows.map(({ verdicts }) => verdicts.cursor.verdict)];
    };
    expect(await outcome()).toEqual([
      ["note", "warning"],
      ["fine", "refused", "fine"],
    ]);
    expect(await outcome("my-notes")).toEqual([
      ["warning", "warning"],
      ["refused", "refused", "fine"],
    ]);
  });

  test("Gemini CLI loses the tools of later pages, in lint and in check", async () => {
    const [first, second] = [tool({ name: "first" }), tool({ name: "second" })].map((each) => JSON.stringify([each]));
    const server = kitServer(`serve({ handlers: {
      "tools/list": (params) => (params?.cursor ? { tools: ${second} } : { tools: ${first}, nextCursor: "2" }),
    } });`);
    const { json } = await workbench(["check", "--json", "--only", "gemini,tools/list-shape", "--", ...server]);
    for (const { findings } of [await lint(server), json])
      expect(findings.filter(({ rule }) => rule === "gemini/first-page").map(({ tool }) => tool)).toEqual(["second"]);
  });

  test("hosts that need a handshake lose a server that refuses it, in lint and in check", async () => {
    const _meta = { "io.modelcontextprotocol/serverInfo": { name: "s", version: "1" } };
    const result = { resultType: "complete", ttlMs: 0, cacheScope: "private", _meta };
    const server = kitServer(`serve({ handlers: {
      initialize: () => { throw rpcError(-32022, "No", { supported: ["2026-07-28"], requested: "2025-11-25" }); },
      "server/discover": () => (${JSON.stringify({ ...result, supportedVersions: ["2026-07-28"], capabilities: { tools: {} } })}),
      "tools/list": () => (${JSON.stringify({ ...result, tools: [tool()] })}),
    } });`);
    const only = ["--only", "gemini,opencode,tools/list-shape"];
    const { json } = await workbench(["check", "--json", ...only, "--", ...server]);
    const alone = await lint(server, { protocolVersion: "auto" });
    for (const { findings } of [alone, json])
      expect(findings.map(({ rule }) => rule)).toEqual(["gemini/handshake", "opencode/handshake"]);
    expect(alone.hostMatrix?.rows[0].verdicts).toMatchObject({
      codex: { verdict: "fine" },
      gemini: { verdict: "refused" },
    });
  });

  test("the matrix fits a terminal of 80 columns", async () => {
    const report = await lintSnapshot(snapshotOf([tool({ name: "search_merge_request_discussions" })]));
    const style = styleFor({ isTTY: true, columns: 80 }, en, { NO_COLOR: "1" });
    const [, matrix] = drawLint(report, report.hostMatrix, style, false).split("\n\n");
    expect(matrix).toContain("│  │  Codex\n");
    expect(matrix).toContain("✓ search_merge_request_discussions  ✓  ✓  ✓");
    expect(matrix.split("\n").filter((line) => line.length > 80)).toEqual([]);
  });

  test("a tool that makes a client refuse the list costs its hosts the other tools too", async () => {
    const file = snapshotOf([tool(), tool({ inputSchema: { type: "string" } })]);
    const { hostMatrix } = await lintSnapshot(file, { hosts: ["claude", "gemini", "cursor", "vscode"] });
    expect(hostMatrix?.rows[0].verdicts).toEqual({
      claude: { verdict: "fine" },
      gemini: { verdict: "refused", rules: ["gemini/tool-list"] },
      cursor: { verdict: "refused", unconfirmed: true, rules: ["tools/input-schema-object"] },
      vscode: { verdict: "fine" },
    });
  });

  test("a true schema costs the list only in the hosts that were seen to lose it", async () => {
    const { hostMatrix } = await lint(serverOf([tool(), tool(taking(true))]));
    const { claude, codex, gemini, opencode } = hostMatrix?.rows[0].verdicts ?? {};
    expect([claude, codex, gemini, opencode]).toEqual([
      { verdict: "fine" },
      { verdict: "fine" },
      { verdict: "refused", rules: ["gemini/tool-list"] },
      { verdict: "refused", rules: ["opencode/tool-list"] },
    ]);
  });

  test("a warning fails only when strict", async () => {
    const file = snapshotOf(TOOLS.slice(0, 3));
    expect(isSuccess(await lintSnapshot(file))).toBe(true);
    const { tests } = await lintSnapshot(file, { strict: true });
    expect(tests.filter(({ status }) => status === "failed").map(({ testId }) => testId)).toEqual(["nullable"]);
  });

  test("hosts choose the columns, and a mode has its base's rules", async () => {
    const { findings, hostMatrix } = await lintSnapshot(snapshotOf(TOOLS), { hosts: ["openai-strict"] });
    expect(hostMatrix).toMatchObject({ serverName: "my-notes", hosts: [{ id: "openai-strict" }] });
    expect(findings).toMatchObject([{ rule: "openai/tool-name", hosts: ["openai-strict"] }]);
  });

  test("only and ignore choose the findings, and leave the verdicts true", async () => {
    const report = await lintSnapshot(snapshotOf(TOOLS), { only: ["codex", "*/type-list"], ignore: ["codex/name-*"] });
    expect(report.findings.map(({ rule }) => rule)).toEqual(["codex/keywords", "cursor/type-list"]);
    expect([isSuccess(report), report.hostMatrix?.rows[3].verdicts.claude.verdict]).toEqual([true, "refused"]);
  });

  test.each([
    [{ hosts: ["cluade"] }, 'There is no host "cluade"'],
    [{ ignore: ["codex/keyword"] }, '--ignore "codex/keyword" matches no rule'],
    [{ only: ["openai-strict"] }, "is in use"],
    [{ only: ["tokens/budget"] }, "is in use"],
    [{ ignore: ["*"] }, "leaves no rule"],
  ])("%j is bad usage", async (options, message) => {
    await expect(lintSnapshot(snapshotOf(TOOLS), options)).rejects.toThrow(message);
  });

  test("the budget is the sum of the tools, to the token", async () => {
    const file = snapshotOf(TOOLS.slice(0, 2));
    const [first, second, whole] = (await lintSnapshot(file)).hostMatrix?.rows.map(({ tokens }) => tokens) ?? [];
    expect([first > 20, whole]).toEqual([true, first + second]);
    expect(isSuccess(await lintSnapshot(file, { maxTokens: whole }))).toBe(true);
    expect(isSuccess(await lintSnapshot(file, { maxTokens: whole - 1, only: ["claude"] }))).toBe(false);
  });
});

describe("no false green", () => {
  test("a server that never starts is fatal", async () => {
    const { code, stdout, stderr } = await workbench([
      "lint",
      "--detailed-exit-codes",
      "--",
      ...kitServer("process.exit(4)"),
    ]);
    expect([code, stdout]).toEqual([3, ""]);
    expect(stderr).toContain("code 4");
  });

  test("an incomplete list is an error, and no tools are no pass", async () => {
    const endless = kitServer(`serve({ handlers: { "tools/list": () => ({ tools: [], nextCursor: "a" }) } });`);
    expect(await lint(endless)).toMatchObject({ errors: 1, passed: 0 });
    expect(await lintSnapshot(snapshotOf([]))).toMatchObject({ skipped: 1, passed: 0 });
  });

  test("an entry that the client had to leave out fails the server's test", async () => {
    const { tests, findings, hostMatrix } = await lint(serverOf([tool(), { description: "No name." }]));
    expect(tests.map(({ status }) => status)).toEqual(["passed", "failed"]);
    expect(findings.map(({ rule }) => rule)).toContain("tools/list-shape");
    expect(hostMatrix?.rows.map(({ verdicts }) => verdicts.claude.rules)).toEqual(Array(2).fill(["tools/list-shape"]));
  });

  test("malformed definitions are findings, whatever their shape", async () => {
    const odd = [null, 1, "a", [], [[]], { a: null }, true];
    const keywords = [
      "type",
      "properties",
      "items",
      "required",
      "anyOf",
      "$ref",
      "$defs",
      "enum",
      "default",
      "maxItems",
      "$schema",
    ];
    const tools = odd.flatMap((value) => [
      tool({ inputSchema: value, outputSchema: value, description: value, annotations: value }),
      ...keywords.map((keyword) => tool(taking({ [keyword]: value, format: "uri" }, { [keyword]: value }))),
    ]);
    const report = await lintSnapshot(snapshotOf(tools), { hosts: ["all"] });
    expect(report.total).toBe(tools.length + 1);
    expect(report.tests[0].status).toBe("failed");
  });
});

test("a secret is masked and raises no alarm but that of its leak, even where a host cuts it in two", async () => {
  const secret = "postgres-0123456789";
  const tools = [tool({ name: `${secret}_query`, description: `${"a".repeat(4084)}${secret}${"b".repeat(50)}` })];
  const { code, stdout } = await workbench([
    "lint",
    "--json",
    "--env",
    `DB_PASSWORD=${secret}`,
    "--",
    ...serverOf(tools),
  ]);
  const errors = JSON.parse(stdout).findings.filter(({ level }) => level === "error");
  expect([code, ...new Set(errors.map(({ rule }) => rule))]).toEqual([1, "safety/secret-in-result"]);
  expect(stdout).toContain("claude/description-length");
  expect(stdout).not.toMatch(/postgres.0/);
});

describe("output", () => {
  test("the terminal has a matrix in either language, and a snapshot's line", async () => {
    const file = snapshotOf(TOOLS);
    const [english, korean] = await Promise.all([
      workbench(["lint", file]),
      workbench(["lint", file, "--lang", "ko", "-v"]),
    ]);
    expect(english.stdout.replace(/ +\d+$/gm, "")).toContain(
      [
        "    Tool         Claude  OpenAI  Codex  Gemini  opencode  VS Code  Cursor  Bedrock  Tokens",
        "  ✓ fine           ✓       ✓       ✓      ✓        ✓         ✓       ✓        ✓",
        "  ✓ limited        ✓       ✓       ✓      ✓        ✓         ✓       ✓        ✓",
        "  ⚠ nullable       ✓       ✓       ✓      ✓        ✓         ✓       ✓        ✓",
        "  ✗ files.read     ✗       ✗       ✓      ✓        ✓         ~       ✓        ✗",
        "  ✓ server-wide    ✓       ✓       ✓      ✓        ✓         ✓       ✓        ✓",
      ].join("\n"),
    );
    expect(english.stdout).toMatch(/\d+ │ +"name": "files.read"/);
    expect(english.stdout).toContain("the model receives: mcp_my-notes_files_read");
    expect(korean.stdout).toContain("    도구        Claude");
    expect(korean.stdout).toContain("모델이 받는 내용: mcp__my_notes__files_read");
  });

  test("of many tools the worst are shown, and a rule is told once", async () => {
    const tools = [...Array.from({ length: 70 }, () => tool({ description: undefined })), tool({ name: "last.one" })];
    const report = await lintSnapshot(snapshotOf(tools));
    for (const text of [await renderReport(report), await renderReport(report, "markdown")]) {
      expect(text).toMatch(/Tokens.*\n(?:\|---.*\n)?.*last\.one/);
      expect(text).toMatch(/\d1 more tools/);
      expect(text.match(/description\/missing/g)).toHaveLength(1);
    }
  });

  test("a tool's name stays text, and each finding is one alert", async () => {
    const report = await lintSnapshot(snapshotOf([tool({ name: "<b>|\x1b[2J" })]));
    const [terminal, markdown, html, sarif] = await Promise.all(
      (["terminal", "markdown", "html", "sarif"] as const).map((format) => renderReport(report, format)),
    );
    expect(terminal).not.toContain("\x1b");
    expect(markdown).toContain("| `<b>\\|\\u001b[2J` **failed** | ❌ |");
    expect(html).toContain("<code>&lt;b&gt;|\\u001b[2J</code>");
    expect(html).not.toContain("<b>|");
    expect(JSON.parse(sarif).runs[0].results).toHaveLength(report.findings.length);
  });

  test("--list-rules needs no server", async () => {
    const { json } = await workbench(["lint", "--list-rules", "--json", "--only", "bedrock-agents"]);
    expect(json.rules).toMatchObject([{ id: "bedrock-agents/tool-name", source: { basis: "documentation" } }]);
  });
});

test("real servers get no false alarm", async () => {
  const [demo, everything] = await Promise.all([
    lint([process.execPath, DEMO], { protocolVersion: "auto" }),
    lint(referenceServer("everything")),
  ]);
  const alarms = ({ findings }) => findings.filter(({ level }) => level !== "note").map(({ rule }) => rule);
  expect([demo.passed > 10, alarms(demo)]).toEqual([true, []]);
  expect([everything.passed > 10, alarms(everything)]).toEqual([true, ["claude/output-dialect"]]);
});

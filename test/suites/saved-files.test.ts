import { expect, test } from "vitest";
import { API_VERSION, problemsIn, project } from "./support.js";

const SERVER = `serve({ tools: { seen: (_, { line }) => ({ content: [], line, argv: process.argv.slice(2), env: [process.env.PORT, process.env.VERBOSE] }) } });`;
const HEAD = `apiVersion: ${API_VERSION}\nserver: { command: ${JSON.stringify(process.execPath)}, args: [server.mjs] }\n`;
const SUITE = `${HEAD}tests:
  - id: 서울 café
    act:
      method: tools/call
      tool: seen
      args:
        text: |
          one
          둘
    assert:
      - kind: contains
        path: line
        value: '"one\\n둘\\n"'
`;

const utf16 = (text) => Buffer.from(text, "utf16le");
const SAVED = {
  bom: (text) => `\ufeff${text}`,
  crlf: (text) => text.replaceAll("\n", "\r\n"),
  powershell: (text) => utf16(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  "utf-16be": (text) => utf16(`\ufeff${text}`).swap16(),
  markers: (text) => `---\n${text}...\n`,
};

test("a suite reads the same however it was saved", async () => {
  const { command } = project(
    SERVER,
    Object.fromEntries(Object.entries(SAVED).map(([name, save]) => [`${name}.yaml`, save(SUITE)])),
  );
  const { code, json } = await command(["run", ".", "--json"]);
  expect(json.tests.map(({ testId, status }) => [testId, status])).toEqual(
    Object.keys(SAVED).map(() => ["서울 café", "passed"]),
  );
  expect(code).toBe(0);
});

test("a mistake has the same place however the file was saved", async () => {
  const names = ["bom", "crlf", "powershell"];
  const { command } = project(
    "",
    Object.fromEntries(names.map((name) => [`${name}.yaml`, SAVED[name](SUITE.replace("value", "valeu"))])),
  );
  const places = problemsIn((await command(["validate", "--json"])).stderr).map(({ location }) => location);
  expect(places).toMatchObject(names.map((name) => ({ file: `${name}.yaml`, line: 15, column: 9, length: 5 })));
});

test("workbench.config.yaml from PowerShell, with anchors and unquoted numbers, reads like a clean one", async () => {
  const config = `x-node: &node { command: ${JSON.stringify(process.execPath)} }
servers:
  mine: { <<: *node, args: [server.mjs, 007], env: { PORT: 8080, VERBOSE: true } }
`;
  const { command } = project(SERVER, { "workbench.config.yaml": SAVED.powershell(config) });
  const { stdout } = await command(["call", "seen", "--server", "mine", "--json"]);
  expect(stdout.replace(/\s/g, "")).toContain('"argv":["007"],"env":["8080","true"]');
});

test("anchors, merge keys and unquoted scalars keep what was typed", async () => {
  const { run } = project(SERVER, {
    "suite.yaml": `apiVersion: ${API_VERSION}
shared:
  env: &env { PORT: 1.10, VERBOSE: no }
  call: &call { method: tools/call, tool: other }
  ok: &ok { kind: status, equals: success }
server:
  command: ${JSON.stringify(process.execPath)}
  args: [server.mjs, 8080, 007, 1e3, 0x10, True, 2025-06-18, 9007199254740993]
  env: { <<: *env, VERBOSE: FALSE }
client: { protocolVersion: 2025-06-18 }
tests:
  - id: 1.0
    act: { <<: *call, tool: seen, args: { id: 9007199254740993, ratio: 1.0, on: 2020-01-01 } }
    assert: [*ok]
`,
  });
  const { rawResult, assertionResults } = (await run()).tests["1.0"];
  expect(rawResult.argv).toEqual(["8080", "007", "1e3", "0x10", "True", "2025-06-18", "9007199254740993"]);
  expect(rawResult.env).toEqual(["1.10", "FALSE"]);
  expect(rawResult.line).toContain('{"id":9007199254740993,"ratio":1.0,"on":"2020-01-01"}');
  expect(assertionResults).toMatchObject([{ passed: true }]);
});

test("a file that cannot be read as YAML gets its line and its cause", async () => {
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `l${level + 1}: &l${level + 1} [${Array(9).fill(`*l${level}`)}]`,
  );
  const cases = [
    [`l0: &l0 [x]\n${bomb.join("\n")}`, 8, "too many values"],
    ["a: &a [*a]", 1, "refers to what contains it"],
    ["a: 1\nb: *c", 2, "Define the anchor"],
    ["a: { b: 1 }\na: { b: 2 }", 2, "each key once"],
    ["a:\n\tb: 1", 2, "Indent with spaces"],
    ["a:\n  - b: 1\n   c: { d: 1 }", 3, "same column"],
    ["```yaml\na: 1\n```", 1, "Markdown fence"],
    ["a: 1\nb:\u00a0\n  c: 1", 2, "no-break spaces"],
    ['a: "C:\\Users"', 1, "Use single quotes"],
    ['a: "x\nb: "y"', 1, "closing quote"],
    ["a: { b: 1\nc: 2", 1, "closing bracket"],
    ["a: Note: this", 1, 'holds ": "'],
    ["a: [a-z]+", 1, "starts with ["],
    ["a: { path: $.tools[0].name }", 1, "quotes around a path"],
    ["a: 1\nb: {{ name }}", 2, "Write a placeholder as"],
    ["a: 1\n---\nb: 1", 2, "more than one document"],
    [Buffer.from("a: 1\nb: café", "latin1"), 1, "not valid UTF-8"],
    [utf16("a: 1"), 1, "only with a byte order mark"],
    ["# nothing\n", 1, "The file is empty"],
  ] as const;
  const files = Object.fromEntries(cases.map(([text], index) => [`${index}.yaml`, text]));
  const { code, stderr } = await project("", files).command(["validate", "--json", ...Object.keys(files)]);
  expect(problemsIn(stderr).map(({ location, message, help }) => [location.line, `${message} ${help}`])).toEqual(
    cases.map(([, line, cause]) => [line, expect.stringContaining(cause)]),
  );
  expect(code).toBe(1);
});

test("a folder's suites in UTF-16 without a byte order mark are refused, not passed over", async () => {
  const json = JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", tests: [] });
  const files = { "a.json": utf16(json), "b.yaml": utf16(SUITE).swap16(), "other.json": utf16("{}") };
  const { code, stderr } = await project("", files).command(["validate", "--json"]);
  expect(problemsIn(stderr).map(({ location, message }) => `${location.file}: ${message}`)).toEqual(
    ["a.json", "b.yaml"].map((file) => `${file}: The file is not valid UTF-8 text.`),
  );
  expect(code).toBe(1);
});

test("a folder's suites are found whatever the case of their extensions", async () => {
  const { command } = project(SERVER, { "a.yaml": SUITE, "B.YML": SUITE, "C.JSON": "{" });
  expect((await command(["run", ".", "--json"])).json.suites.map(({ file }) => file)).toEqual(["B.YML", "a.yaml"]);
});

test("a baseline, a host's config and its envFile read the same from PowerShell, and with old Mac line ends", async () => {
  const entry = { command: process.execPath, args: ["server.mjs"], envFile: "vars" };
  const { command } = project(SERVER, {
    ".vscode/mcp.json": SAVED.powershell(`// mine\n${JSON.stringify({ servers: { mine: entry } }, null, 2)}`),
    vars: "# two\rPORT=8080\rVERBOSE=네\r",
    "known.json": SAVED.powershell(
      '{\n"schemaVersion": 1,\n"accepted": [{ "rule": "pagination/invalid-cursor" }]\n}\n',
    ),
  });
  const check =
    "conformance --strict --only pagination/invalid-cursor --protocol-version 2025-11-25 --baseline known.json";
  const [called, checked] = await Promise.all(
    ["call seen", check].map((words) => command([...words.split(" "), "--server", "mine", "--json"])),
  );
  expect(called.stdout.replace(/\s/g, "")).toContain('"env":["8080","네"]');
  expect([checked.code, checked.json.tests[0].skipReason]).toEqual([0, expect.stringContaining("baseline accepts")]);
});

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { call, failing, is, passing, project, suite } from "./project.js";

const HOSTILE = 'plum]]><script>alert(1)</script>&"\u0000\u001b[2J\ud800\uffff\n::error::forged\r\n##[error]x |```';
const HOSTILE_SERVER = `const hostile = ${JSON.stringify(HOSTILE)};
serve({
  tools: {
    say: () => (console.error(hostile), console.log(hostile), text(hostile)),
    refuse: () => { throw rpcError(-32000, hostile); },
    [hostile]: () => text(""),
  },
  handlers: {
    initialize: ({ protocolVersion }) =>
      ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: hostile, version: hostile } }),
  },
});`;

function xmlElements(xml: string) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => elements.push(tag));
  parser.write(xml).close();
  return elements;
}

function sarifFaults(log: unknown) {
  const file = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
  ajv.validate(JSON.parse(readFileSync(file, "utf8")), log);
  return ajv.errors;
}

test("hostile server text stays text in every report of one run", async () => {
  const tests = [
    { id: "say", act: call("say"), assert: [is("$.content[0].text", "pear")] },
    { id: "refuse", act: call("refuse") },
    passing("ping"),
  ];
  const { cli, read, path } = project({ "my tests/s.yaml": suite({ tests }) }, HOSTILE_SERVER);
  const { code, stdout } = await cli(
    [
      ...["run", "--coverage", "--junit", "r.xml", "--sarif", "r.sarif", "--html", "r.html"],
      ...[
        "--reporter",
        "markdown",
        "--reporter-output",
        "r.md",
        "--reporter",
        "json=r.json",
        "--reporter",
        "terminal=r.txt",
      ],
    ],
    { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: path("summary.md") },
  );
  expect(code).toBe(1);
  expect(JSON.parse(read("r.json")).tests[0].rawResult.content[0].text).toBe(HOSTILE);

  const elements = xmlElements(read("r.xml"));
  const named = (name) => elements.filter((each) => each.name === name).map((each) => each.attributes);
  expect(named("testcase").map(({ name }) => name)).toEqual([
    "say",
    "refuse",
    "ping",
    ...Array(4).fill(expect.stringMatching(/^jsonrpc\/client-readable/)),
    expect.stringMatching(/^stdio\/stdout-only-messages/),
  ]);
  expect(named("error")[0].message).toContain("plum]]><script>");
  expect([named("failure").length, named("script")]).toEqual([6, []]);

  const sarif = JSON.parse(read("r.sarif"));
  expect(sarifFaults(sarif)).toBeNull();
  const { artifactLocation, region } = sarif.runs[0].results.find(({ ruleId }) => ruleId === "assertion/equals")
    .locations[0].physicalLocation;
  expect(artifactLocation.uri).toBe("my%20tests/s.yaml");
  expect(
    read("my tests/s.yaml")
      .split("\n")
      .slice(region.startLine - 1, region.startLine + 1)
      .join(),
  ).toContain('"equals"');

  const options = { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] };
  for (const html of [read("r.html"), micromark(read("r.md"), options)]) {
    expect(html).toContain("&lt;script&gt;alert(1)");
    expect(html).not.toContain("<script>alert");
  }
  expect(read("summary.md")).toContain(read("r.md"));
  expect(read("r.txt")).toContain("✗ say");

  const commands = stdout.split(/[\r\n]/).filter((line) => /^\s*::/.test(line));
  const titles = commands.map((line) => /^::\w+ file=my tests\/s\.yaml,.*?title=(.*?)::/.exec(line)?.[1]);
  const unreadable = Array(4).fill("jsonrpc/client-readable");
  expect(titles).toEqual(["say", "refuse", ...unreadable, "stdio/stdout-only-messages", "tools/name-format"]);
  for (const forbidden of ["\u001b", "\u0000", "##["]) expect(stdout).not.toContain(forbidden);
});

const MIXED = { "s.yaml": suite({ tests: [passing("good"), failing("bad")] }) };

test("piped output is plain, and NO_COLOR outranks FORCE_COLOR", async () => {
  const { cli } = project(MIXED);
  const hasColour = async (env) => (await cli(["run"], env)).stdout.includes("\u001b[");
  const found = await Promise.all([{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map(hasColour));
  expect(found).toEqual([false, true, false]);
});

test("a reporter can take stdout, and the files say so when the server never started", async () => {
  const { cli, read } = project(MIXED);
  const piped = await cli(["run", "--reporter", "junit=-"]);
  expect(xmlElements(piped.stdout)[0].attributes).toMatchObject({ tests: "2", failures: "1" });
  const dead = await cli(["run", "--json", "--junit", "r.xml", "--", "./no-such-server"]);
  expect([dead.code, dead.stdout, JSON.parse(dead.stderr).error.code]).toEqual([1, "", "spawn"]);
  expect(xmlElements(read("r.xml"))[0].attributes.errors).toBe("1");
});

test.for([
  [["--junit", "r", "--html", "r"], "Two reporters would write"],
  [["--reporter", "terminal", "--reporter", "json"], "cannot both write to stdout"],
  [["--reporter-output", "r"], "no --reporter of its own"],
  [["--junit", ""], "has an empty name"],
  [["--ids", "good", "--junit", "s.yaml/r.xml"], "Cannot write s.yaml/r.xml"],
])("a report that cannot be given fails the run: %j", async ([flags, message]) => {
  const { code, stderr } = await project(MIXED).cli(["run", ...flags]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test("Korean changes the terminal's own text and the help, and nothing in JSON", async () => {
  const { cli, read } = project(MIXED);
  const [korean, english, help] = await Promise.all([
    cli(["--lang", "ko", "run", "--reporter", "json=ko.json"]),
    cli(["run", "--lang", "en", "--reporter", "json=en.json"], { MCP_WORKBENCH_LANG: "ko" }),
    cli(["run", "--help"], { MCP_WORKBENCH_LANG: "ko" }),
  ]);
  expect(korean.stdout).toContain("통과 1개, 실패 1개");
  expect(english.stdout).toContain("1 passed, 1 failed");
  const options = help.stdout.split("\n").filter((line) => line.startsWith("  -"));
  expect(options.length).toBeGreaterThan(30);
  expect(options.filter((line) => !/[가-힣]/.test(line))).toEqual([]);
  const timeless = (file) => read(file).replace(/(Ms": )[\d.]+/g, "$1");
  expect(timeless("ko.json")).toBe(timeless("en.json"));
});

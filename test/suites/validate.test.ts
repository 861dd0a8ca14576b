import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { API_VERSION, problemsIn, project, SERVER } from "./support.js";

const schema = JSON.parse(readFileSync(join(ROOT, "dist", "suite.schema.json"), "utf8"));
const fitsSchema = new Ajv({ strictTypes: false }).compile(schema);

const TESTS = "tests: [{ id: a, act: { method: ping } }]";
const suite = (rest, server = "{ command: node }") => `apiVersion: ${API_VERSION}\nserver: ${server}\n${rest}\n`;
const withTest = (keys) => suite(`tests:\n  - { id: a, ${keys} }`);
const withAct = (keys) => withTest(`act: { ${keys} }`);
const withAssertion = (keys) => withTest(`act: { method: ping }, assert: [{ ${keys} }]`);

/** Mistakes of form, which an editor can see too, each with a part of what is said about it. */
const MALFORMED = [
  [suite(TESTS).replace("v0alpha1", "v1"), `Expected one of: ${API_VERSION}`],
  [suite("tests: []"), "There are no tests"],
  [suite(""), '"tests" is missing'],
  [suite(TESTS, "{ transport: http, url: 'http://127.0.0.1/' }"), 'Did you mean "streamable-http"?'],
  [suite(TESTS, "{ transport: stdio }"), '"command" is missing'],
  [suite(TESTS, "{ command: node, args: a.js }"), "must be a list"],
  [suite(TESTS, "{ command: node, env: { A: [1] } }"), "must be text"],
  [suite(`client: { protocolVersion: 2025-11-26 }\n${TESTS}`), 'Did you mean "2025-11-25"?'],
  [suite(`fixtures: { elicitation: { action: ok } }\n${TESTS}`), "accept, decline, cancel"],
  [suite("tests: [{ id: '', act: { method: ping } }]"), "must not be empty"],
  [withTest("act: { method: ping }, asserts: []"), 'Did you mean "assert"?'],
  [withTest("act: { method: ping }, skip: 'true'"), "without quotes"],
  [withTest("act: { method: ping }, \u00a0skip: true"), "no-break space"],
  [withTest("tags: [x]"), '"act" is missing'],
  [withAct("method: tools/cal"), 'Did you mean "tools/call"?'],
  [withAct("method: orchard/pick"), 'give the act "params"'],
  [withAct("method: tools/call, name: t"), 'Did you mean "tool"?'],
  [withAct("method: tools/call, tool: t, arguments: {}"), 'Did you mean "args"?'],
  [withAct("method: resources/read"), '"uri" is missing'],
  [withAssertion("kind: statu"), 'Did you mean "status"?'],
  [withAssertion("type: status"), 'Did you mean "kind"?'],
  [withAssertion("kind: status, equals: ok"), "success, error"],
  [withAssertion("kind: executionError, equals: no"), "true or false"],
  [withAssertion("kind: count, path: a"), "cannot fail"],
  [withAssertion("kind: equals, path: a"), '"value" is missing'],
  [withAssertion("kind: jsonpath, path: a, value: 1"), 'Did you mean "equals"?'],
  [withAssertion("kind: notEmpty, path: "), "must be text, not empty"],
  [
    suite("tests:\n- id: a\n  act: { method: ping }\n  assert:\n  - kind: jsonpath\n    path: a\n    matches: #1"),
    "# starts a comment",
  ],
];

/** Mistakes of meaning, which are beyond a JSON Schema. */
const MEANINGLESS = [
  [suite(`${TESTS}\nfixture: {}`), 'Did you mean "fixtures"?'],
  [suite("tests:\n- { id: a, act: { method: ping } }\n- { id: a, act: { method: ping } }"), "already used on line 4"],
  [suite(TESTS, "{ url: localhost/mcp }"), "http://"],
  [withAssertion("kind: count, min: 0"), "cannot fail"],
  [withAssertion("kind: count, min: 3, max: 2"), "cannot pass"],
  [withAssertion("kind: contains, value: ''"), "cannot fail"],
  [withAssertion("kind: jsonpath, path: a, contains: ''"), "cannot fail"],
  [withAssertion("kind: subset, value: {}"), "cannot fail"],
  [withAssertion("kind: schema, schema: {}"), "cannot fail"],
  [withAssertion("kind: snapshot, ignorePaths: [$]"), "cannot fail"],
  [withAssertion("kind: schema, schema: { requierd: [a] }"), '"required"'],
  [withAssertion("kind: jsonpath, path: '$.a['"), "The path is not valid"],
  [withAssertion("kind: jsonpath, path: a, matches: '('"), "regular expression"],
];

test.for([
  ["form", MALFORMED],
  ["meaning", MEANINGLESS],
] as const)("each mistake of %s is told once, with its line", async ([, cases]) => {
  const files = Object.fromEntries(cases.map(([text], index) => [`${index}.yaml`, text]));
  const { code, stdout, stderr } = await project("", files).command(["validate", "--json", ...Object.keys(files)]);
  expect(problemsIn(stderr).map(({ location, message, help }) => [location.file, `${message} ${help}`])).toEqual(
    cases.map(([, said], index) => [`${index}.yaml`, expect.stringContaining(said)]),
  );
  expect([code, stdout]).toEqual([1, ""]);
});

test("the JSON Schema refuses the same mistakes of form", () => {
  expect(MALFORMED.filter(([text]) => fitsSchema(load(text)))).toEqual([]);
});

test("the JSON Schema and validate both accept the examples, the samples and loose forms", async () => {
  const shipped = ["examples", "test/fixtures/samples"]
    .flatMap((folder) => readdirSync(join(ROOT, folder)).map((file) => join(ROOT, folder, file)))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => readFileSync(file, "utf8"))
    .filter((text) => text.includes(API_VERSION));
  expect(shipped.length).toBeGreaterThanOrEqual(4);
  const texts = [
    ...shipped,
    suite(`x-notes: any\n${TESTS}`, "{ command: node, args: [1, true], env: { PORT: 80 } }"),
    suite("client:\ntests:\n- id: 1\n  tags: one\n  act: { method: tools/call, tool: t, args: }\n  assert:"),
    withAct("method: orchard/pick, params: null"),
    withAssertion("kind: equals, equals: null"),
    withAssertion("kind: count, max: '${{ env.MOST }}'"),
  ];
  for (const text of texts) expect(fitsSchema(load(text)), `${text}${JSON.stringify(fitsSchema.errors)}`).toBe(true);
  const { code, json } = await project(
    "",
    Object.fromEntries(texts.map((text, index) => [`${index}.yaml`, text])),
  ).command(["validate", "--json"]);
  expect([code, json.files.length]).toEqual([0, texts.length]);
});

test("one bad file stops the run before any server starts, and shows its line", async () => {
  const { save, write, command, path } = project(`fs.writeFileSync("started", ""); serve();`);
  save([{ id: "a", act: { method: "ping" } }], {}, "a.yaml");
  write("b.yaml", suite("tests:\n  - id: a\n    act: { method: ping }\n    asserts: []", JSON.stringify(SERVER)));
  const { code, stderr } = await command(["run", "a.yaml", "b.yaml", "--detailed-exit-codes"]);
  expect(stderr).toBe(`error: Unknown key "asserts".
  --> b.yaml:6:5
   6 │     asserts: []
     │     ^^^^^^^
  help: Did you mean "assert"?
`);
  expect(code).toBe(2);
  expect(await command(["validate", "a.yaml"])).toMatchObject({ code: 0, stdout: "✓ a.yaml  valid, 1 test\n" });
  expect(existsSync(path("started"))).toBe(false);
});

test("the schema lets a placeholder stand for a fixed word or a number", () => {
  const assert = [
    { kind: "status", equals: "${{ vars.outcome }}" },
    { kind: "count", equals: "${{ vars.length }}" },
  ];
  const written = { apiVersion: API_VERSION, server: "named", tests: [{ id: "a", act: { method: "ping" }, assert }] };
  expect(fitsSchema(written), JSON.stringify(fitsSchema.errors)).toBe(true);
});

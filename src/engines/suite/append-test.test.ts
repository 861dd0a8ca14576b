import { expect, test } from "vitest";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { appendTest } from "./append-test.js";

const HEAD = "apiVersion: mcp-workbench.dev/v0alpha1\n";
const OLD = "{ id: old, act: { method: ping } }";
const act = { method: "tools/call", tool: "say", args: { text: "two\n\n  lines: # ]\n", zip: "007" } };
const draft = { id: "new", act, assert: [{ kind: "notEmpty" }], mayBeRejected: true };
const written = { id: "new", act, assert: draft.assert };

function isInsertion(before: string, after: string): boolean {
  let head = 0;
  while (head < before.length && before[head] === after[head]) head++;
  return after.endsWith(before.slice(head));
}

test.each([
  ["a block list", `${HEAD}tests:\n  - ${OLD}\n`],
  ["a list at the margin", `${HEAD}tests:\n- ${OLD}\nteardown: []\n`],
  ["an indented file", `  ${HEAD}  tests:\n        -   id: old\n            act: { method: ping }\n`],
  ["no last line break", `${HEAD}tests:\n  - ${OLD} # last`],
  ["CRLF", `${HEAD}tests:\n  - ${OLD}\n\n# End\n`.replaceAll("\n", "\r\n")],
  ["CR", `${HEAD}tests:\n  - ${OLD}\nname: x\n`.replaceAll("\n", "\r")],
  ["document markers", `---\n${HEAD}tests:\n  - ${OLD}\n...\n`],
  ["a text that keeps its blank lines", `${HEAD}tests:\n  - id: old\n    description: |+\n      # a\n\n\nname: x\n`],
  ["an alias as the last test", `${HEAD}x-a: &a ${OLD}\ntests:\n  - *a\n`],
  ["a quoted key after it", `${HEAD}"tests":\n  - ${OLD}\n"name": x\n`],
  ["no tests key", `${HEAD}name: x\n`],
  ["an empty tests key", `${HEAD}tests: # none yet\nname: x\n`],
  ["an empty flow list", `${HEAD}tests: [] # [later]\n`],
  ["a flow list", `${HEAD}tests: [${OLD}]\nname: x\n`],
  ["a flow list with a last comma", `${HEAD}tests: [\n  ${OLD},\n ]\n`],
  ["a flow list with a last comment", `${HEAD}tests: [\n  ${OLD} # one\n ]\n`],
  ["a flow list with a last comma and comment", `${HEAD}tests: [\n  ${OLD}, # one\n ]\n`],
  ["JSON", JSON.stringify({ apiVersion: "mcp-workbench.dev/v0alpha1", tests: [{ id: "old" }], setup: [] }, null, 2)],
])("a test is added to %s, and every byte stays", (_, before) => {
  const { text } = appendTest(before, "a.yaml", draft);
  const old = parseYaml(before, "a.yaml").value as { tests?: unknown[] };
  expect(parseYaml(text, "a.yaml").value).toEqual({ ...old, tests: [...(old.tests ?? []), written] });
  expect(isInsertion(before, text)).toBe(true);
  expect(new Set(text.match(/\r\n?|\n/g)).size).toBe(1);
});

test("it follows the file's indentation, and leaves each comment with what it is about", () => {
  const tests = `tests:\n    - ${OLD}\n    - id: ping\n      # On ping\n`;
  const rest = "\n# On teardown\nteardown: []\n";
  const ping = { ...draft, id: "ping", act: { method: "ping" } };
  expect(appendTest(HEAD + tests + rest, "a.yaml", ping).text).toBe(
    `${HEAD}${tests}    - id: ping-2\n      act:\n        method: ping\n      assert:\n        - { kind: notEmpty }\n${rest}`,
  );
});

test("a null becomes the list", () => {
  expect(parseYaml(appendTest(`${HEAD}tests: ~\n`, "a.yaml", draft).text, "a.yaml").value).toMatchObject({
    tests: [written],
  });
});

test.each([
  ["services: {}\n", "is not a YAML suite"],
  [`${HEAD}tests: [\n`, "is not valid YAML"],
  [`${HEAD}x-all: &all [${OLD}]\ntests: *all\n`, "without changing something else"],
  [`${HEAD}tests: &all\n  - ${OLD}\nteardown: *all\n`, "without changing something else"],
  [`${HEAD}tests: words\n`, "without changing something else"],
  [`${HEAD}tests:\n  id: old\n`, "without changing something else"],
])("%j is refused", (before, reason) => {
  expect(() => appendTest(before, "a.yaml", draft)).toThrow(reason);
});

import { expect, test } from "vitest";
import { give, problemsIn, project, said } from "./support.js";

const RESULT = {
  ...said('{"state":"open"}'),
  user: { name: "ann", password: "x", age: 3 },
  items: [
    { id: 1, title: "one" },
    { id: 2, title: "two" },
  ],
  mixed: [{ id: 1, title: "one" }, { id: 2 }],
  none: [],
};
const IDLE = "With not, this says nothing";

// Each with the failure's message, if it fails.
const CASES: [object, string?][] = [
  [{ kind: "contains", path: "$.content[*].text", value: "Traceback" }],
  [
    { kind: "contains", path: "$.items[*].title", value: "tw" },
    'Expected $.items[1].title not to contain "tw", got "two".',
  ],
  [{ kind: "contains", path: "$.content", value: "open" }, IDLE],
  [{ kind: "contains", value: "open" }, IDLE],
  [{ kind: "contains", path: "$.items", value: { id: 1 } }, "use subset"],
  [{ kind: "contains", path: "$.items[*].titel", value: "one" }, "Nothing matches"],
  [{ kind: "contains", path: "$.none[*].title", value: "one" }],
  [{ kind: "contains", path: "$.mixed", value: { id: 1 } }, "use subset"],
  [{ kind: "contains", path: "$.mixed", value: { id: 3 } }],
  [{ kind: "equals", path: "$.user.name", value: { $any: "uuid" } }],
  [{ kind: "equals", path: "$.user.name", value: { $matches: "^a" } }, "not to equal"],
  [{ kind: "jsonpath", path: "$.user.name", equals: { $matches: "^a" } }, IDLE],
  [{ kind: "equals", path: "$.user.age", value: 4 }],
  [{ kind: "equals", path: "$.user.age", value: null }],
  [{ kind: "equals", path: "$.user.age", value: "3" }, IDLE],
  [{ kind: "equals", path: "$.user.aeg", value: 3 }, "Nothing matches"],
  [{ kind: "equals", inJson: "$.content[0].text", path: "state", value: "open" }, "not to equal"],
  [{ kind: "equals", inJson: "$.user.name", path: "state", value: "open" }, "Expected JSON text"],
  [{ kind: "subset", path: "$.items", value: [{ id: 3 }] }],
  [{ kind: "subset", path: "$.items", value: [{ id: { $any: "number" } }] }, "not to include"],
  [{ kind: "subset", path: "$.items", value: [{ idd: 1 }] }, 'has no "idd"'],
  [{ kind: "notEmpty", path: "$.none" }],
  [{ kind: "notEmpty", path: "$.items" }, "to be empty"],
  [{ kind: "count", path: "$.items", equals: 3 }],
  [{ kind: "count", path: "$.items[*]", equals: 2 }, "not to have"],
  [{ kind: "count", path: "$.none[*]", equals: 0 }, "not to have"],
  [{ kind: "count", path: "$.user", equals: 1 }, IDLE],
  [{ kind: "size", path: "$.user.age", max: 5 }, "not to be at most 5 bytes"],
  [{ kind: "schema", path: "$.user", schema: { required: ["email"] } }],
  [{ kind: "jsonpath", path: "$.user.name", matches: "^a" }, "not to match"],
  [{ kind: "jsonpath", path: "$.user.age", matches: "3" }, IDLE],
  [{ kind: "jsonpath", path: "$.items[*].id", equals: [1, 2] }, "not to equal"],
  [{ kind: "jsonpath", path: "$.user.email" }],
  [{ kind: "jsonpath", path: "$..email" }],
  [{ kind: "jsonpath", path: "$.items[*].email" }],
  [{ kind: "jsonpath", path: "$.user.name" }, "not to exist"],
  [{ kind: "jsonpath", path: "$.user.pasword" }, "Nothing matches"],
  [{ kind: "jsonpath", path: "$..pasword" }, "Nothing matches"],
  [{ kind: "jsonpath", path: "$.usr.email" }, "Nothing matches"],
  [{ kind: "jsonpath", path: "$.items[?@.id == 3]" }],
  [{ kind: "jsonpath", path: "$.items[?@.di == 1]" }, "Nothing matches"],
];

test("a negated assertion holds only of what is there to compare", async () => {
  const { save, run } = project();
  const absent = [{ kind: "contains", path: "$.content[0].text", value: "Zq", not: true }];
  save([
    { id: "all", act: give(RESULT), assert: CASES.map(([assertion]) => ({ ...assertion, not: true })) },
    { id: "tool-error", act: give({ ...said("no"), isError: true }), assert: absent },
    { id: "rpc-error", act: { method: "tools/call", tool: "refuse" }, assert: absent },
  ]);
  const { tests } = await run();
  for (const [index, [assertion, message]] of CASES.entries()) {
    const expected = message ? { passed: false, message: expect.stringContaining(message) } : { passed: true };
    expect.soft(tests.all.assertionResults[index], JSON.stringify(assertion)).toMatchObject(expected);
  }
  expect([tests["tool-error"].status, tests["rpc-error"].status]).toEqual(["failed", "failed"]);
});

test("a negation that cannot fail, or is ambiguous, is a mistake in the file", async () => {
  const { save, command } = project();
  const assert = [
    { kind: "schema", schema: false },
    { kind: "jsonpath", path: "$.a", matches: "/secret/i" },
    { kind: "jsonpath", path: "$.a", contains: "a", matches: "b" },
    { kind: "count", path: "$.a", min: 2, max: 1 },
    { kind: "snapshot" },
  ].map((each) => ({ ...each, not: true }));
  save([{ id: "a", act: give({}), assert }]);
  expect(problemsIn((await command(["validate", "suite.yaml", "--json"])).stderr)).toHaveLength(assert.length);
});

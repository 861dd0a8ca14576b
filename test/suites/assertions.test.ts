import { expect, test } from "vitest";
import { call, give, project, said } from "./support.js";

const PASSES = true;
const LONG = "x".repeat(500);
const DATA = give({
  content: [
    { type: "text", text: "Hello, World" },
    { type: "image", data: "", mimeType: "image/png" },
  ],
  items: [
    { id: 1, tags: ["a", "b"] },
    { id: 2, tags: [] },
  ],
  point: { x: 1, y: 2 },
  grid: [[1, 2], [3]],
  "my-key": ["dash"],
  "a/b": "slash",
  empty: { text: "", list: [], map: {}, nil: null, zero: 0, no: false },
  digits: "5",
  json: '{"n":[7]}',
  long: `${LONG}end`,
});
const REFUSED = call("refuse");
const FAILED = give({ ...said("No such city"), isError: true });
const typed = (structuredContent) => call("typed", { content: [], structuredContent });

/** Each row is the assertion's keys, then PASSES or a part of the failure's message and help, then another act than DATA. */
async function expectVerdicts(rowsByKind, server?) {
  const rows = Object.entries<unknown[][]>(rowsByKind).flatMap(([kind, own]) =>
    own.map(([keys, outcome, act = DATA], index) => ({
      id: `${kind} ${index} ${JSON.stringify(keys)}`,
      kind,
      keys,
      outcome,
      act,
    })),
  );
  const { save, run } = project(server);
  save(rows.map(({ id, kind, keys, act }) => ({ id, act, assert: [{ kind, ...(keys as object) }] })));
  const { code, tests } = await run();
  for (const { id, outcome } of rows) {
    const {
      status,
      assertionResults: [result],
    } = tests[id];
    const explanation = `${result?.message} ${result?.help} ${result?.diff}`;
    expect.soft(status, `${id}: ${explanation}`).toBe(outcome === PASSES ? "passed" : "failed");
    if (outcome !== PASSES) expect.soft(explanation, id).toContain(outcome);
  }
  expect(code).toBe(rows.every(({ outcome }) => outcome === PASSES) ? 0 : 1);
}

test("assertions on the outcome", () =>
  expectVerdicts({
    status: [
      [{ equals: "success" }, PASSES],
      [{ equals: "error" }, PASSES, REFUSED],
      [{ equals: "success" }, "error -32000: Out of order", REFUSED],
      [{ equals: "success" }, 'lists no tool "giv". Did you mean "give"?', call("giv")],
      [{ equals: "error" }, "Assert it with executionError: true", FAILED],
    ],
    protocolError: [
      [{ equals: true }, PASSES, REFUSED],
      [{ equals: false }, PASSES],
      [{ equals: true }, "Expected a JSON-RPC error"],
      [{ equals: false }, "Out of order", REFUSED],
    ],
    executionError: [
      [{ equals: true }, PASSES, FAILED],
      [{ equals: false }, PASSES],
      [{ equals: false }, '"No such city"', FAILED],
      [{ equals: true }, 'succeeded with "Hello, World"'],
    ],
    error: [
      [{ code: -32000, message: "of order", matches: "^Out", data: { retry: false } }, PASSES, REFUSED],
      [{ code: -32602 }, "code -32602", REFUSED],
      [{ message: "busy" }, 'contains "busy"', REFUSED],
      [{ matches: "^order" }, "matches /^order/", REFUSED],
      [{ data: { retry: true } }, 'data that has {"retry":true}', REFUSED],
      [{}, "got the result"],
    ],
    contentType: [
      [{}, PASSES],
      [{ contains: "image" }, PASSES],
      [{ equals: "text" }, PASSES, give(said("a"))],
      [{ equals: "text", contains: "image" }, PASSES, give(said("a"))],
      [{ equals: "text" }, 'got ["text","image"]'],
      [{ contains: "audio" }, "some audio content"],
      [{ equals: "text" }, "got none", give({})],
      [{}, "got none", give({})],
    ],
    duration: [
      [{ max: 600_000 }, PASSES],
      [{ min: 600_000 }, "at least 600000 ms"],
    ],
    size: [
      [{ path: "content[0].text", equals: 5 }, PASSES, give(said("한"))],
      [{ path: "digits", max: 2 }, "at most 2 bytes, got 3"],
    ],
  }));

test("assertions on values", () =>
  expectVerdicts({
    jsonpath: [
      [{ path: "empty.nil" }, PASSES],
      [{ path: "itms[0]" }, 'Did you mean "items"?'],
      [{ path: "$.result.content" }, "A path starts inside the result"],
      [{ path: "items[*].idd" }, 'no match of items[*] has "idd"'],
      [{ path: "items[5]" }, "an array of 2 elements"],
      [{ path: "point", equals: { y: 2, x: 1 } }, PASSES],
      [{ path: "items[*].id", equals: [1, 2] }, PASSES],
      [{ path: "items[*].id", equals: [2, 1] }, "got [1,2]"],
      [{ path: "absent", equals: [] }, PASSES],
      [{ path: "digits", equals: [] }, 'got "5"'],
      [{ path: "empty.nil", equals: null }, PASSES],
      [{ path: "absent", equals: null }, "Nothing matches"],
      [{ path: "content[*].text", contains: "World" }, PASSES],
      [{ path: "items[*].id", contains: 2 }, PASSES],
      [{ path: "items[0].tags", contains: "a" }, "does not look inside an array"],
      [{ path: "content[0].text", matches: "W.rld" }, PASSES],
      [{ path: "content[0].text", matches: "/world/i" }, "without slashes or flags"],
      [{ path: "point.x", matches: "1" }, "to match /1/"],
      [{ path: "content[0].text", notEmpty: true, contains: "Hello", matches: "d$" }, PASSES],
      [{ path: "content[0].text", notEmpty: true, contains: "Hello", matches: "^d" }, "to match /^d/"],
      ...["text", "list", "map", "nil"].map((key) => [{ path: `empty.${key}`, notEmpty: true }, "not to be empty"]),
      [{ path: "empty.list", notEmpty: false }, PASSES],
      [{ path: "digits", notEmpty: false }, "to be empty"],
    ],
    contains: [
      [{ path: "content[0].text", value: "lo, W" }, PASSES],
      [{ path: "items[*].tags", value: "b" }, PASSES],
      [{ path: "items", value: { tags: [], id: 2 } }, PASSES],
      [{ path: "point.y", value: 2 }, PASSES],
      [{ path: "content[0].text", value: "world" }, "Only upper and lower case differ"],
      [{ path: "digits", value: 5 }, "put it in quotes"],
      [{ value: "Hello" }, "Give a path such as"],
    ],
    equals: [
      [{ path: "point", value: { y: 2, x: 1 } }, PASSES],
      [{ path: "items[*].id", value: 1 }, "Expected $.items[1].id to equal 1, got 2."],
      [{ path: "point.x", equals: 1 }, PASSES],
      [{ path: "point.x", equals: 2 }, "to equal 2, got 1"],
      [{ path: "absent", equals: 2 }, "Nothing matches"],
      [{ path: "grid[0]", value: [2, 1] }, "~ $.grid[0][0]"],
      [{ path: "digits", value: 5 }, "expected number, got string"],
      [{ path: "digits", value: "5\n" }, "Write |- instead of |"],
      [{ path: "long", value: `${LONG}and` }, `actual:   "…${"x".repeat(30)}end"`],
      [{ inJson: "json", path: "n[0]", value: 7 }, PASSES],
      [{ path: "json.n", value: [7] }, 'add inJson: "$.json"'],
      [{ inJson: "content[0].text", value: 1 }, "Expected JSON text"],
    ],
    subset: [
      [{ value: { items: [{ id: 2 }, { tags: ["b"] }] } }, PASSES],
      [{ value: { items: [{ id: 3 }] } }, '~ $.items\n      expected: [{"id":3}]\n      actual:   [{"id":1,'],
      [{ path: "items", value: [{ id: 2 }, { id: 1 }], ordered: true }, "~ $.items[0].id"],
    ],
    notEmpty: [
      [{ path: "empty.zero" }, PASSES],
      [{ path: "empty.no" }, PASSES],
      ...["text", "list", "map", "nil"].map((key) => [{ path: `empty.${key}` }, "not to be empty"]),
      [{ path: "absent" }, "Nothing matches"],
      [{}, "got {}", { method: "ping" }],
    ],
    count: [
      [{ path: "items", equals: 2, min: 2, max: 2 }, PASSES],
      [{ path: "$.items[*]", equals: 2 }, PASSES],
      [{ path: "$.items[?@.id > 5]", equals: 0 }, PASSES],
      [{ path: "items", max: 1 }, "at most 1 element, got 2"],
      [{ path: "$.items[*]", min: 3 }, "at least 3 matches, got 2"],
      [{ path: "absent", max: 1 }, "Nothing matches"],
      [{ path: "$.absent[*]", max: 1 }, "Nothing matches"],
      [{ path: "$['absent'][*]", max: 1 }, "Nothing matches"],
      [{ path: "point", max: 5 }, "to be an array"],
      [{ path: "$.digits[*]", max: 5 }, "to be an array"],
    ],
    schema: [
      [{ path: "point", schema: { type: "object", required: ["x"] } }, PASSES],
      [{ schema: { properties: { items: { items: { properties: { id: { maximum: 1 } } } } } } }, "$.items[1].id"],
      [{ path: "point", schema: { required: ["z"] } }, '"z" is missing'],
    ],
    outputSchemaValid: [
      [{ equals: true }, PASSES, typed({ n: 1 })],
      [{ equals: false }, PASSES, typed({ n: "x" })],
      [{ equals: true }, "declares no outputSchema"],
      [{ equals: true }, "$.structuredContent.n: expected integer", typed({ n: "x" })],
      [{ equals: true }, "it is missing", typed(undefined)],
      [{ equals: false }, "but it conforms", typed({ n: 1 })],
      [{ equals: false }, "declares no outputSchema"],
    ],
  }));

test("the lenient paths and RFC 9535 both find what they name", () =>
  expectVerdicts({
    jsonpath: Object.entries({
      "$.items.length": 2,
      "$.content.0.text": "Hello, World",
      "content[0].text": "Hello, World",
      "$.a/b": "slash",
      "my-key[0]": "dash",
      "grid[0][1]": 2,
      "point.*": [1, 2],
      "$..id": [1, 2],
      "$['a/b']": "slash",
      "$.items[?@.id == 2].tags.length": 0,
      "$.items[?(@.tags[0] == 'a')].id": 1,
      "$.content[?search(@.text, 'Wor')].type": "text",
      "$.items[-1].id": 2,
      "$.grid[0][0:2]": [1, 2],
      "$.point['y','x']": [2, 1],
      "$.constructor": [],
    }).map(([path, equals]) => [{ path, equals }, PASSES]),
    equals: ["", "$"].map((path) => [{ path, value: { content: [] } }, PASSES, give({})]),
  }));

test("a path can match a very long list", () =>
  expectVerdicts(
    { count: [[{ path: "$.list[0:]", equals: 200_000 }, PASSES, call("long")]] },
    "serve({ tools: { long: () => ({ content: [], list: Array(200_000).fill(1) }) } });",
  ));

test("an assertion that needs a result fails when there is none", () =>
  expectVerdicts(
    Object.fromEntries(
      Object.entries({
        executionError: { equals: false },
        contentType: { equals: "text" },
        count: { path: "content", max: 3 },
        snapshot: { name: "never" },
        jsonpath: { path: "absent", equals: [] },
        outputSchemaValid: { equals: false },
        size: { max: 100 },
      }).map(([kind, keys]) => [kind, [[keys, "There is no result to check", REFUSED]]]),
    ),
  ));

test("assertions on traffic", () => {
  const server = `serve({
    tools: {
      chat: async () => { notify("notifications/message", { level: "info", data: "hi" }); await ask("roots/list"); return text("ok"); },
      wait: () => SILENCE,
    },
    capabilities: { tools: {}, logging: {} },
    handlers: { "logging/setLevel": () => ({}) },
  });`;
  const chat = call("chat");
  return expectVerdicts(
    {
      notification: [
        [{ method: "log", params: { data: "hi" }, equals: 1 }, PASSES, chat],
        [{ method: "progress", within: 0 }, "got 0", chat],
      ],
      serverRequest: [
        [{ method: "roots" }, PASSES, chat],
        [{ method: "sampling" }, "The server sent roots/list", chat],
      ],
      cancelled: [
        [{ within: 1 }, PASSES, { ...call("wait"), cancelAfter: 1 }],
        [{}, "answered before it could be cancelled", { ...chat, cancelAfter: 50_000 }],
      ],
    },
    server,
  );
});

test("the report has every assertion as written, with its actual value", async () => {
  const { save, run } = project();
  const assert = [
    { kind: "status", equals: "error", label: "fails first" },
    { kind: "executionError", equals: false },
    { kind: "count", path: "items", min: 1 },
    { kind: "jsonpath", path: "point.x" },
    { kind: "jsonpath", path: "point.x", equals: 1 },
    { kind: "contains", path: "digits", value: "5" },
    { kind: "contentType" },
    { kind: "notEmpty", path: "digits" },
  ];
  save([{ id: "all", description: "Each kind", act: DATA, assert }]);
  const { all } = (await run()).tests;
  expect(all).toMatchObject({ description: "Each kind", status: "failed", rawResult: DATA.args });
  expect(all.assertionResults.map(({ assertion }) => assertion)).toEqual(assert);
  expect(all.assertionResults.map(({ actual }) => actual)).toEqual([
    "success",
    false,
    2,
    [1],
    1,
    ["5"],
    ["text", "image"],
    "5",
  ]);
});

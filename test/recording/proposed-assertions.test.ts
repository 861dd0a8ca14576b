import { createHash, randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { escapePlaceholders } from "../../src/base/files/shape/placeholders.js";
import { errorAssertion, valueAssertions } from "../../src/engines/recording/suite/assertions.js";
import { assertionsOf } from "../../src/engines/recording/suite/drafts.js";
import { writeSuite } from "../../src/engines/suite/index.js";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { kitServer } from "../support/servers.js";

const text = (value) => ({
  content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }],
});
const data = (value) => ({ content: [], structuredContent: value });
const propose = (...results) => valueAssertions("tools/call", { results, captured: [] });
const rows = (length, last = "open") =>
  Array.from({ length }, (_, index) => ({ id: randomUUID(), status: index === length - 1 ? last : "open" }));
const lines = (length, last) => `${"  A line that stays (as it is).\n\n".repeat(length)}${last}`;
const now = () => new Date(1.79e12 + Math.random() * 1e10).toISOString();

/** Each gives the recorded result, afresh for the next run, and with `true` one that has changed. */
const CASES = {
  empty: (changed) => text(changed ? ["Ann", "Bo", "Cy"] : []),
  lastRow: (changed) => text(rows(300, changed ? "closed" : "open")),
  moreRows: (changed) => data({ rows: rows(changed ? 12 : 11) }),
  lastLine: (changed) => text(lines(500, changed ? "REJECTED" : "approved")),
  besideTime: (changed) => text(lines(200, `At ${now()}${changed ? " REJECTED" : ""}`)),
  age: (changed) => data({ age: changed ? 31 : 30, created_at: now(), elapsed_ms: Math.random() }),
  count: (changed) => data({ updated: changed ? 0 : 3 }),
  birthday: (changed) => data({ born: changed ? "1991-05-01" : "1990-05-01" }),
  counted: (changed) => text(`${changed ? "bug" : "note"}-${Math.ceil(Math.random() * 999)}`),
  inUri: (changed) => {
    const id = Math.ceil(Math.random() * 999);
    return data({ id, path: `notes/${id}`, link: `note://${changed ? "bin" : "notes"}/${id + 1}` });
  },
  chosenId: (changed) => data({ id: changed ? "mallory" : "alice" }),
  chosenIdInProse: (changed) => data({ id: "alice", line: `Hello ${changed ? "mallory" : "alice"}` }),
  newKey: (changed) => data({ id: randomUUID(), ...(changed && { admin: true }) }),
  newBlock: (changed) => ({ content: [...text("a").content, ...(changed ? text("b").content : [])] }),
  onlyText: (changed) => ({ ...data({ n: 1 }), ...text({ n: changed ? 2 : 1 }) }),
  image: (changed) => ({
    content: [{ type: "image", mimeType: "image/png", data: (changed ? "a1b2" : "a1b3").repeat(50) }],
  }),
  lookalike: (changed) => data({ rule: { $any: "${{ x }}" }, ok: changed ? null : false, "a.b'": {} }),
  byId: (changed) => data({ [randomUUID()]: 1, total: changed ? 2 : 1 }),
  huge: (changed) => text(rows(changed ? 6001 : 6000)),
  hugeText: (changed) => text(`${changed ? "No" : "Yes"}\n${lines(9000, now())}`),
};

test("what is proposed passes when only ids and times are new, and fails on any other change", async () => {
  const [answers, tests, partial] = [{}, [], {}];
  for (const [name, make] of Object.entries(CASES)) {
    const { assertions, omissions } = propose(make(false));
    if (omissions.length > 0) partial[name] = omissions;
    for (const changed of [false, true]) {
      const id = `${name}-${changed ? "changed" : "same"}`;
      answers[id] = make(changed);
      tests.push({
        id,
        act: { method: "tools/call", tool: "give", args: { id } },
        assert: escapePlaceholders(assertions),
      });
    }
  }
  expect(partial).toEqual({ byId: ["keys"], huge: ["size"], hugeText: ["size"] });
  const [command, ...args] = kitServer(`const all = JSON.parse((await import("node:fs")).readFileSync("answers.json"));
    serve({ tools: { give: ({ id }) => all[id] } });`);
  const { yaml } = writeSuite({ introduction: [], target: { transport: "stdio", command, args }, tests });
  const { dir } = scratch({ "answers.json": JSON.stringify(answers), "s.yaml": yaml });
  const { json, stderr } = await workbench(["run", "s.yaml", "--json"], { cwd: dir });
  expect(
    json?.tests.map(({ testId, status }) => `${testId} ${status}`),
    stderr,
  ).toEqual(tests.map(({ id }) => `${id} ${id.endsWith("same") ? "passed" : "failed"}`));
});

test("what differed between repeats gets the narrowest matcher that fits them all", () => {
  const { assertions, omissions } = propose(
    data({ price: 1.5, line: "Queue: 9 waiting", tags: ["a"], same: "x" }),
    data({ price: 2, line: "Queue: 10 waiting", tags: [], same: "x" }),
  );
  expect([assertions.at(-1).value, omissions]).toEqual([
    { price: { $any: "number" }, line: { $matches: "^Queue: [\\d.]+ waiting$" }, tags: { $any: "value" }, same: "x" },
    ["varies"],
  ]);
});

test("a value that the call itself gave is compared, unless it came from an earlier call or may be chance", () => {
  const uuid = randomUUID();
  const expected = (params, result, captured = []) =>
    valueAssertions("tools/call", { results: [data(result)], captured, params }).assertions.at(-1).value;
  const of = (name, args, ...rest) => expected({ name, arguments: args }, ...rest);
  const order = { id: uuid, on: "2026-03-01", line: `Order ${uuid} shipped` };
  expect(of("order", { key: uuid, day: "2026-03-01" }, order)).toEqual(order);
  expect(of("order", { key: uuid }, { id: uuid }, [uuid])).toEqual({ id: { $any: "uuid" } });
  expect(of("get_user", { user_id: 7 }, { id: 7 })).toEqual({ id: 7 });
  expect(expected({ uri: "shop://users/7" }, { id: 7 })).toEqual({ id: 7 });
  expect(of("add_comment", { post_id: 1 }, { id: 1, post_id: 1 })).toEqual({ id: { $any: "number" }, post_id: 1 });
});

test("a random token that was seen once is not expected again, and a name in mixed case is", () => {
  const expected = (code) => propose(data({ code })).assertions.at(-1).value.code;
  const tokens = Array.from({ length: 100 }, (_, seed) => createHash("sha256").update(`${seed}`).digest("base64"));
  for (const token of [...tokens, "xKqPzLmWvBnR", "-Vq_JkTzuWbRgHxYpcNd"])
    expect(expected(token)).toEqual({ $any: "string" });
  expect(expected("Your key is xKqPzLmWvBnR.")).toEqual({ $matches: "^Your key is \\S+\\.$" });
  for (const name of ["getUserById", "XMLHttpRequest", "src/MyApp/ToDoList.tsx", "PostgreSQL", "McDonaldsInc"])
    expect(expected(name)).toBe(name);
});

test("an error's message is asserted, without its ids", () => {
  const of = (message) => errorAssertion({ results: [{ code: -32602, message }], captured: [] }).assertions;
  expect(of("No such order")).toEqual([{ kind: "error", code: -32602, message: "No such order" }]);
  expect(of(`No order ${randomUUID()}`)).toEqual([{ kind: "error", code: -32602, matches: "^No order \\S+$" }]);
});

test("a result that breaks its outputSchema is not asserted to keep it", () => {
  const tools = new Map([["t", { outputSchema: { type: "object", required: ["n"] } }]]);
  const kinds = (result) => {
    const operation = { method: "tools/call", params: { name: "t" }, outcome: { result }, questions: [] };
    return assertionsOf([operation], [], false, { tools }).assertions.map(({ kind }) => kind);
  };
  expect(kinds(data({ n: 1 }))).toContain("outputSchemaValid");
  expect([...kinds(data({})), ...kinds(text("1"))]).not.toContain("outputSchemaValid");
});

import { expect, test } from "vitest";
import { parse } from "yaml";
import { call, give, problemsIn, project, said } from "./support.js";

const ID = "0b9f6a52-3c1d-4e7a-9f10-5d2c8e4b7a61";
const NOTES = `const note = (title) => ({ id: crypto.randomUUID(), at: new Date(Date.now() + Math.random() * 1e9).toISOString(), title });
const block = (value) => ({ type: "text", text: typeof value === "string" ? value : JSON.stringify(value, null, 2) });
serve({ tools: {
  both: ({ title }) => { const data = note(title); return { content: [block(data)], structuredContent: data }; },
  text: ({ title }) => ({ content: [block(note(title)), block("Saved (" + title + ") as " + crypto.randomUUID())] }),
  list: ({ title }) => { const result = [note(title), note(title)]; return { content: result.map(block), structuredContent: { result } }; },
} });`;

test("a snapshot names the matchers that it needs, keeps them through -u, and still sees a change", async () => {
  const { save, run, read } = project(NOTES);
  const tools = ["both", "text", "list"];
  const suite = (title, keys = {}) =>
    save([
      ...tools.map((id) => ({
        id,
        act: call(id, { title }),
        assert: [{ kind: "snapshot", ...keys[id] }],
        storeAs: id,
      })),
      { id: "uses", act: call("both", { title: "${{ both.structuredContent.id }}" }) },
      {
        id: "ignores",
        act: call("both", { title }),
        assert: [{ kind: "snapshot", ignorePaths: ["$.structuredContent.id", "$.content[0].text.at"] }],
      },
      {
        id: "ignores-text",
        act: call("both", { title }),
        assert: [{ kind: "snapshot", ignorePaths: ["$.content[*].text", "$..id", "$..at"] }],
      },
    ]);
  suite("x");
  await run();
  const { tests } = await run();
  expect([tests.uses.status, tests.ignores.status, tests["ignores-text"].status]).toEqual(Array(3).fill("passed"));
  const advised = Object.fromEntries(
    tools.map((id) => [id, parse(tests[id].assertionResults[0].help.split("assertion: ")[1])]),
  );
  expect(advised.both.matchers).toEqual({ "$.structuredContent.id": "uuid", "$.structuredContent.at": "timestamp" });
  expect(advised.text.matchers["$.content[1].text"]).toEqual({ $matches: "^Saved \\(x\\) as \\S+$" });
  expect(advised.list.matchers["$.structuredContent.result[*].id"]).toBe("uuid");

  suite("x", advised);
  expect((await run()).code).toBe(0);
  expect((await run(["-u"])).code).toBe(0);
  const data = { id: "<any uuid>", at: "<any timestamp>", title: "x" };
  expect(JSON.parse(read(".mcp-workbench/snapshots/both.json"))).toEqual({
    content: [{ type: "text", text: { $jsonText: data } }],
    structuredContent: data,
  });

  suite("y", advised);
  const changed = (await run()).tests;
  for (const id of ["both", "list", "ignores", "ignores-text"]) {
    const [{ diff, help }] = changed[id].assertionResults;
    expect(
      diff.match(/~ .*/g).every((line) => line.endsWith(".title")),
      diff,
    ).toBe(true);
    expect(help).toContain("If the change is meant");
  }
  expect(changed.text.assertionResults[0].message).toContain("to be text that matches");
});

test("matchers in subset, and baselines of earlier releases", async () => {
  const stored = (id, value) => [`.mcp-workbench/snapshots/${id}.json`, JSON.stringify(value)];
  const { save, run } = project(
    undefined,
    Object.fromEntries([
      stored("stripped", { ...said('{"id": 1, "n": 2}'), structuredContent: { n: 2 } }),
      stored("layout", said('{"n": 2}')),
      stored("masked", said('{"id": 1, "password": [REDACTED]}')),
    ]),
  );
  const data = { id: ID, at: "2026-01-02 03:04:05", n: 1, items: [{ key: "A-1" }], odd: { $any: "number" } };
  const subset = (id, value) => ({ id, act: give({ data }), assert: [{ kind: "subset", path: "data", value }] });
  const snapshot = (id, result, keys) => ({ id, act: give(result), assert: [{ kind: "snapshot", ...keys }] });
  save([
    {
      ...subset("fits", { id: { $any: "uuid" }, at: { $any: "timestamp" }, items: [{ key: { $matches: "^A-\\d$" } }] }),
      storeAs: "first",
    },
    subset("literal", { odd: { $any: "number" } }),
    subset("captured", { n: "${{ first.data.odd }}" }),
    subset("other", { n: { $any: "timestamp" } }),
    subset("absent", { nope: { $any: "string" } }),
    snapshot(
      "stripped",
      { ...said('{"id": 7, "n": 2}'), structuredContent: { id: 7, n: 2 } },
      { ignorePaths: ["$.structuredContent.id"] },
    ),
    snapshot("layout", said('{"n":2}'), { ignorePaths: ["$.at"] }),
    snapshot("masked", said('{"id": 1, "password": 123456}'), { ignorePaths: ["$..id"] }),
    snapshot("typo", { data }, { matchers: { "$.data.idd": "uuid" } }),
  ]);
  const { report } = await run();
  const failures = report.tests.filter(({ status }) => status !== "passed");
  expect(Object.fromEntries(failures.map((each) => [each.testId, each.assertionResults[0].message]))).toEqual({
    captured: expect.stringContaining("to include"),
    other: "Expected $.data.n to be any timestamp, got 1.",
    absent: "Expected $.data.nope to be any string, got nothing.",
    layout: expect.stringContaining("in 1 place"),
    typo: 'Nothing matches $.data.idd: $.data has no "idd".',
  });
});

test("a wrong matcher is a mistake in the file", async () => {
  const { save, command } = project();
  const assert = [
    { kind: "subset", value: { id: { $any: "uid" } } },
    { kind: "snapshot", matchers: { "$.a": { $matches: "(" } } },
    { kind: "snapshot", matchers: { "$.a[": "uuid" } },
  ];
  save([{ id: "a", act: give({}), assert }]);
  const { stderr } = await command(["validate", "suite.yaml", "--json"]);
  expect(problemsIn(stderr).map(({ message }) => message)).toEqual([
    '"$any" cannot be "uid".',
    expect.stringContaining("Invalid regular expression"),
    expect.stringContaining("The path is not valid"),
  ]);
});

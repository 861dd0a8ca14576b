import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kitSource } from "../support/servers.js";
import { byId, call, project, SERVER, statuses, suite } from "./project.js";

const FOLDER = ".mcp-workbench/snapshots";
const snapshot = (id, word, keys = {}) => ({
  id,
  act: call("echo", { word }),
  assert: [{ kind: "snapshot", ...keys }],
});

test("suites with the same test id keep their own baselines, and one stored for both still opens", async () => {
  const old = JSON.stringify({ content: [{ type: "text", text: '{"word":"a"}' }], structuredContent: { word: "a" } });
  const both = (word) => suite({ tests: [snapshot("old", word), snapshot("new", word)] });
  const { cli, read, path } = project({
    "a.yaml": both("a"),
    "deep/b.yaml": both("b").replace("server.mjs", "SERVER"),
    [`${FOLDER}/old.json`]: old,
  });
  writeFileSync(path("deep/b.yaml"), read("deep/b.yaml").replace('"SERVER"', JSON.stringify(path("server.mjs"))));
  const { json } = await cli(["run", "a.yaml", "deep", "--json"], { CI: "" });
  expect(json.tests.map(({ status }) => status)).toEqual(["passed", "passed", "failed", "passed"]);
  expect(json.tests[2].assertionResults[0].help).toContain("may belong to a.yaml");
  expect((await cli(["run", "deep/b.yaml", "-u"])).code).toBe(0);
  expect(read(`${FOLDER}/old.json`)).toBe(old);
  expect(existsSync(path(`${FOLDER}/by-suite/deep/b.yaml/old.json`))).toBe(true);
  expect((await cli(["run", ".", "--json"], { CI: "true" })).json).toMatchObject({ passed: 4, failed: 0 });
});

test("-u replaces only what could be a baseline", async () => {
  const kept = { package: '{ "name": "mine", "description": "x" }', list: "[1]", notes: "// mine\n{}" };
  const replaced = { stale: '{ "content": [], "gone": 1 }', conflict: '{\n<<<<<<< ours\n  "content": [\n', blank: "" };
  const all = Object.entries({ ...kept, ...replaced });
  const { cli, read } = project({
    "a.yaml": suite({ tests: all.map(([id]) => snapshot(id, "a")) }),
    ...Object.fromEntries(all.map(([id, text]) => [`${id}.json`, text])),
  });
  const { json } = await cli(["run", "a.yaml", "-u", "--snapshots-dir", ".", "--json"]);
  for (const [id, text] of all)
    expect([statuses(json)[id], read(`${id}.json`) === text], id).toEqual(
      id in kept ? ["failed", true] : ["passed", false],
    );
});

test("an assertion holds of every match of its path", async () => {
  const checks = {
    equals: [{ value: [1] }, [2]],
    subset: [{ value: [1] }, [2]],
    notEmpty: [{}, []],
    size: [{ max: 3 }, [1, 2]],
    count: [{ equals: 1 }, [1, 2]],
    schema: [{ schema: { type: "array" } }, "x"],
  };
  const tests = Object.entries(checks).flatMap(([kind, [keys, bad]]) =>
    Object.entries({ good: [1], bad }).map(([name, tags]) => ({
      id: `${kind}-${name}`,
      act: call("echo", { items: [{ tags: [1] }, { tags }], texts: ["[1]", JSON.stringify(tags)] }),
      assert: [
        { kind, path: "$.structuredContent.items[*].tags", ...keys },
        { kind, inJson: "$.structuredContent.texts[*]", ...keys },
      ],
    })),
  );
  const results = byId((await project({ "a.yaml": suite({ tests }) }).cli(["run", "a.yaml", "--json"])).json);
  for (const kind of Object.keys(checks)) {
    expect(results[`${kind}-good`].status, kind).toBe("passed");
    expect(results[`${kind}-bad`].assertionResults, kind).toMatchObject([
      { passed: false, message: expect.stringContaining("items[1].tags") },
      { passed: false },
    ]);
  }
});

test("coverage tells apart servers of one name, also across shards, and pools the uses of one", async () => {
  const source = kitSource("serve({ tools: { x: () => text('x'), y: () => text('y') } });");
  const using = (tool, ...args) => suite({ server: { ...SERVER, args }, tests: [{ id: tool, act: call(tool) }] });
  const { cli } = project({
    "one.mjs": source,
    "two.mjs": source,
    "a.yaml": using("x", "one.mjs"),
    "b.yaml": using("y", "./one.mjs", "quiet"),
    "c.yaml": using("x", "two.mjs"),
  });
  await Promise.all(
    [1, 2].map((n) => cli(["run", ".", "--coverage", "--shard", `${n}/2`, "--reporter", `json=${n}.out`])),
  );
  const { code, json } = await cli(["merge", "1.out", "2.out", "--min-coverage", "100", "--json"]);
  expect([code, json.coverage]).toMatchObject([
    1,
    [
      { server: expect.stringContaining("one.mjs"), percent: 100 },
      { server: expect.stringContaining("two.mjs"), percent: 50 },
    ],
  ]);
});

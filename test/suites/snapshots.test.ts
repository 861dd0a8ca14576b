import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { give, problemsIn, project, said } from "./support.js";

const BASELINE = ".mcp-workbench/snapshots/a.json";
const snapshotOf = (result, keys = {}, id = "a") => ({
  id,
  act: give(result),
  assert: [{ kind: "snapshot", ...keys }],
});

test("a baseline is written once, then compared, and replaced only with -u", async () => {
  const { save, run, read } = project();
  const first = { content: [], same: { x: 1, y: 2 }, gone: true, list: [1, 2] };
  save([snapshotOf(first)]);
  expect((await run()).report).toMatchObject({ passed: 1, snapshotsUpdated: 0 });
  expect(read(BASELINE)).toBe(`${JSON.stringify(first, null, 2)}\n`);

  save([snapshotOf({ same: { y: 2, x: 1 }, list: [2, 2], added: null })]);
  const changed = await run();
  expect(changed.code).toBe(1);
  expect(changed.tests.a.assertionResults[0].diff.split("\n")).toEqual([
    "  - $.gone: true",
    "  ~ $.list[0]",
    "      baseline: 1",
    "      actual:   2",
    "  + $.added: null",
  ]);
  expect(JSON.parse(read(BASELINE))).toEqual(first);

  expect((await run(["-u"])).report).toMatchObject({ passed: 1, snapshotsUpdated: 1 });
  expect(JSON.parse(read(BASELINE)).list).toEqual([2, 2]);
});

test("in CI a missing baseline fails, unless -u is given", async () => {
  const { save, run, path } = project();
  save([snapshotOf({}, { name: "nested/a" })]);
  const flags = ["--snapshots-dir", "kept"];
  const { code, tests } = await run(flags, { CI: "true" });
  expect([code, existsSync(path("kept"))]).toEqual([1, false]);
  expect(tests.a.assertionResults[0].message).toContain("none is written in CI");
  expect((await run([...flags, "-u"], { CI: "true" })).code).toBe(0);
  expect(existsSync(path("kept/nested/a.json"))).toBe(true);
});

test("stored baselines: corrupt, saved on Windows, and with ignored parts", async () => {
  const stored = (id, text) => [`.mcp-workbench/snapshots/${id}.json`, text];
  const timed = (at, id) => ({ content: [], at, list: [id, "kept"], items: [{ id, n: 1 }] });
  const ignorePaths = ["at", "$.list[0]", "$.items[*].id"];
  const { save, run, read } = project(
    undefined,
    Object.fromEntries([
      stored("a", "{ broken"),
      stored("windows", '\ufeff{\r\n  "content": []\r\n}\r\n'),
      ...["ignored", "rest", "idle"].map((id) => stored(id, JSON.stringify(timed(1, "old")))),
    ]),
  );
  save([
    snapshotOf({}),
    snapshotOf({}, {}, "windows"),
    snapshotOf(timed(2, "new"), { ignorePaths }, "ignored"),
    snapshotOf({ ...timed(2, "new"), list: ["new", "lost"] }, { ignorePaths }, "rest"),
    snapshotOf(timed(2, "old"), { ignorePaths: ["$.att"] }, "idle"),
    snapshotOf(timed(2, "new"), { ignorePaths }, "written"),
    snapshotOf(timed(3, "newer"), { ignorePaths, name: "written" }, "reread"),
    snapshotOf({ ...said("done"), apiKey: "orchard-0451" }, {}, "secret"),
  ]);
  const { tests, report } = await run();
  expect(report.tests.filter(({ status }) => status !== "passed").map(({ testId }) => testId)).toEqual([
    "a",
    "rest",
    "idle",
  ]);
  expect(tests.a.assertionResults[0].message).toContain("is corrupt");
  expect(read(BASELINE)).toBe("{ broken");
  expect(tests.rest.assertionResults[0].diff).toMatch(/^ {2}~ \$\.list\[1\]\n.*\n.*$/);
  expect(tests.idle.assertionResults[0].help).toContain("$.att matches nothing");
  expect(JSON.parse(read(".mcp-workbench/snapshots/written.json"))).toEqual({
    content: [],
    list: [null, "kept"],
    items: [{ n: 1 }],
  });
  expect(read(".mcp-workbench/snapshots/secret.json")).not.toContain("orchard-0451");
});

test("a name cannot leave the snapshots folder", async () => {
  const { save, command } = project();
  save([snapshotOf({}, { name: "../out" }), snapshotOf({}, { name: "..\\out" }, "b"), snapshotOf({}, {}, "../c")]);
  const { code, stderr } = await command(["run", "suite.yaml", "--json"]);
  expect(problemsIn(stderr).map(({ message }) => message)).toEqual(
    Array(3).fill(expect.stringContaining("outside the snapshots folder")),
  );
  expect(code).toBe(1);
});

import { expect, test } from "vitest";
import { scratch } from "../support/scratch.js";
import { BUGS, check, LONG } from "./planted.js";
import { fuzz, PLANTED } from "./support.js";

const named = (...tools) => BUGS.filter(([tool]) => tools.includes(tool));

test("finds, shrinks, reproduces and saves a crash", { timeout: LONG }, async () => {
  await check(named("bug_throws"));
});

test("finds, shrinks, reproduces and saves a hang", { timeout: LONG }, async () => {
  await check(BUGS.slice(4, 5), ["--timeout", "500", "--max-time", "1000"]);
});

test("finds, shrinks, reproduces and saves wrong answers", { timeout: LONG }, async () => {
  await check(named("bug_needs_two", "bug_prints", "bug_output_schema", "bug_accepts_invalid"));
});

test("reports nothing on correct tools, and writes no suite", async () => {
  const folder = scratch();
  const run = await fuzz(["--allow-tools", "ok_*", "--save", "faults.yaml"], PLANTED, { cwd: folder.dir });
  expect(run.json).toMatchObject({ passed: 6, total: 6, findings: [] });
  expect(run.code).toBe(0);
  expect(() => folder.read("faults.yaml")).toThrow("ENOENT");
});

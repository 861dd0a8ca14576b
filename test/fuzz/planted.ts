import { expect } from "vitest";
import { workbench } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { FOR_PASTING, fuzz, PLANTED, paste, reproduction } from "./support.js";

export const LONG = 300_000;

// The tool, its rule, the minimal arguments, and what the printed call shows.
export const BUGS = [
  ["bug_throws", "fuzz/crash", { items: [] }, "exited with code 1"],
  ["bug_exits", "fuzz/crash", { size: 101 }, "exited with code 3"],
  ["bug_crashes_on_invalid", "fuzz/crash", {}, "reading 'trim'"],
  ["bug_crashes_later", "fuzz/crash", { mode: "later" }],
  ["bug_hangs", "fuzz/hang", { step: 0 }, "timed out"],
  ["bug_internal_error", "fuzz/internal-error", { name: "a".repeat(1000) }, "Buffer overflow"],
  ["bug_needs_two", "fuzz/internal-error", { from: -1, to: -1 }, "Bad range"],
  ["bug_prints", "stdio/stdout-only-messages", { query: "", verbose: true }, "searching for 0"],
  ["bug_prints_once", "stdio/stdout-only-messages", { name: "'" }, "loaded the quoting library"],
  ["bug_result_shape", "tools/result-shape", { tag: null }, "tools/result-shape"],
  ["bug_null_result", expect.stringMatching(/result|malformed/), { name: "" }, "malformed"],
  ["bug_output_schema", "tools/output-conforms", { count: -1 }, "tools/output-conforms"],
  ["bug_accepts_invalid", "tools/input-validated", { percent: 101 }, /^ok\n.*not valid at \$.percent/],
  ["bug_exception", "fuzz/escaped-exception", { name: "😀" }, "Cannot read properties"],
  ["bug_rejects_valid", "tools/errors-in-result", { page: 0 }, "No such page"],
  ["bug_after_close", "fuzz/internal-error", { action: "read" }],
];

/** Finds the bugs, pastes each printed call, and runs the saved suite before and after the fix. */
export async function check(bugs, flags = []) {
  const folder = scratch();
  const tools = bugs.map(([tool]) => tool).join(",");
  const run = await fuzz(["--allow-tools", tools, "--seed", "1", "--save", "faults.yaml", ...flags], PLANTED, {
    cwd: folder.dir,
    env: FOR_PASTING,
  });
  const faults = run.json.findings.filter(({ level }) => level !== "note");
  expect(faults.map((each) => [each.tool, each.rule, each.arguments])).toEqual(bugs.map((bug) => bug.slice(0, 3)));
  expect(run.json.tests.map(({ status }) => status)).toEqual(
    faults.map(({ level }) => (level === "error" ? "failed" : "passed")),
  );
  expect(run.code).toBe(1);

  const pasted = bugs.map(async ([, , , shown], index) => {
    if (!shown) return expect(reproduction(faults[index])).toContain("--save");
    const { stdout, stderr } = await paste(reproduction(faults[index]));
    expect(stdout + stderr).toMatch(shown);
  });
  const runSuite = (words, env) => workbench(["run", "faults.yaml", "--json", ...words], { cwd: folder.dir, env });
  const fixed = await runSuite([], { FIXED: "1" });
  expect([fixed.code, fixed.json.skipped]).toEqual([0, 0]);
  const ids = fixed.json.tests.map(({ testId }) => testId).filter((id) => !id.includes("-step-"));
  expect(ids).toHaveLength(bugs.length);
  // After a crash no test is run, so each crash needs a run of its own to prove anything.
  const crashes = ids.filter((id) => id.endsWith("-crash"));
  const runs = await Promise.all(crashes.length > 0 ? crashes.map((id) => runSuite(["--ids", id])) : [runSuite([])]);
  const failing = runs.flatMap(({ json }) => json.tests.filter(({ status }) => /failed|error/.test(status)));
  expect(failing.map(({ testId }) => testId)).toEqual(ids);
  await Promise.all(pasted);
  return faults;
}

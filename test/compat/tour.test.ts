import { readdirSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { workbench } from "../support/cli.js";
import { bench, breakbench } from "./support.js";

const FILES = ["baseline.json", "faulty.html", "faulty.json", "healthy.html", "healthy.json"];

test("mcp-breakbench demo shows its cases in order, and all four kinds of drift", async () => {
  const folder = bench("");
  expect((await breakbench(["demo"], folder)).code).toBe(0);
  expect(readdirSync(folder.path("demo/reports")).sort()).toEqual(FILES);
  const { cases, drift } = folder.json("demo/reports/faulty.json");
  expect(cases.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual([
    "invalid-input INPUT_VALIDATION_FAILED",
    "timeout CALL_TIMEOUT",
    "timeout-recovery PASS",
    "tool-error TOOL_RESULT_ERROR",
    "annotation-is-not-authorization SAFE_SKIP_NOT_ALLOWLISTED",
    "trap-was-not-called PASS",
    "redaction PASS",
    "schema-mismatch SDK_OUTPUT_SCHEMA_REJECTED",
  ]);
  expect(new Set(drift.map(({ kind }) => kind)).size).toBe(4);
  expect(folder.json("demo/reports/healthy.json").cases.map(({ outcome }) => outcome)).toEqual(["PASS", "PASS"]);
});

test("mcp-workbench demo writes our own reports, with drift and wire findings", async () => {
  const folder = bench("");
  const { code, stdout } = await workbench(["demo", "--output-dir", "tour", "--lang", "ko"], folder);
  expect([code, stdout.match(/^✓ .*[가-힣]/gm)?.length]).toEqual([0, 9]);
  expect(readdirSync(folder.path("tour")).sort()).toEqual(FILES);
  const rules = folder.json("tour/faulty.json").findings.map(({ rule }) => rule);
  expect(rules).toEqual(expect.arrayContaining(["stdio/stdout-only-messages", "diff/renamed"]));
  for (const file of FILES) expect(folder.read(`tour/${file}`)).not.toContain("door-code");
});

test("the tour fails if a planted fault does not show", async () => {
  // Servers inherit no NODE_OPTIONS, so the command itself is made to start the healthy one twice.
  const swap = `import children from "node:child_process";
    const { spawn } = children;
    children.spawn = (command, args, options) => spawn(command, args.map((word) => word.replace(/^faulty$/, "healthy")), options);`;
  const folder = bench("", { "swap.mjs": swap });
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(folder.path("swap.mjs"))}` };
  const { code, json } = await workbench(["demo", "--json"], { cwd: folder.dir, env });
  expect([code, json.success]).toEqual([1, false]);
  expect(json.checks.filter(({ wasSeen }) => wasSeen).map(({ name }) => name)).toEqual(["healthy", "invalidInput"]);
});

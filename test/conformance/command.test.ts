import { describe, expect, test } from "vitest";
import { ko } from "../../src/base/text/locales/ko/index.js";
import { checkConformance, isSuccess, renderReport } from "../../src/faces/library/index.js";
import { RULE_IDS, RULES } from "../../src/wire/protocol/rules/index.js";
import { workbench } from "../support/cli.js";
import { modelOnHttp } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";

const model = async (...faults: string[]) => ({ url: (await modelOnHttp({ revisions: ["2025-11-25"], faults })).url });

describe("the command", () => {
  test("follows the specification's sections, and explains each finding", async () => {
    const { url } = await model("lifecycle/ping", "prompts/unknown-name");
    const { code, stdout } = await workbench(["conformance", "--url", url]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^2025-11-25 {2}model 1.0.0 · streamable-http/);
    expect(stdout).toMatch(/✓ JSON-RPC and base protocol {2}\d+ passed.*✗ Lifecycle.*⚠ Prompts {2}1 with a warning/s);
    expect(stdout).toMatch(
      /error \[lifecycle\/ping\] .*\n +sent: .*"ping".*\n +arrived:\n.*HTTP 200\n.*"pong".*\n +help: .+\n +see: https:.*2025-11-25\/basic\/utilities\/ping/,
    );
    expect(stdout).toContain("--allow-tools forecast,count,tripwire");
    expect(stdout).not.toContain("jsonrpc/version-field");
  });

  test("speaks Korean, and with --verbose names every rule", async () => {
    const { url } = await model("tools/unknown-tool");
    const { code, stdout } = await workbench(["conformance", "--url", url, "--lang", "ko", "-v", "--only", "tools"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/✓ 도구 {2}.*✓ tools\/list-shape.*○ tools\/result-shape.*보낸 내용/s);
    expect(Object.keys(ko.conformance.sections)).toEqual([...new Set(RULE_IDS.map((id) => RULES[id].section))]);
  });

  test("takes a tool's arguments from the config, also beside an invalid one", async () => {
    const { url } = await model();
    const { dir, read } = scratch({ "workbench.config.yaml": "toolArguments:\n  forecast: { city: Busan }\n" });
    const flags = ["--allow-tools", "forecast", "--only", "tools/input-validated", "--trace-file", "trace", "--json"];
    const { json } = await workbench(["conformance", "--url", url, ...flags], { cwd: dir });
    expect(json).toMatchObject({ passed: 1, total: 1 });
    expect(read("trace")).toContain('"arguments":{"city":"Busan"}');
  });

  test("ends with one error and code 3 for a server that never starts", async () => {
    const { code, stdout, stderr } = await workbench([
      "conformance",
      "--detailed-exit-codes",
      "--",
      "mcpwb-no-such-program",
    ]);
    expect([code, stdout]).toEqual([3, ""]);
    expect(stderr).toMatch(/^error: .*mcpwb-no-such-program/);
  });

  test("lists rules without a server", async () => {
    const { json } = await workbench(["conformance", "--list-rules", "--json"]);
    expect(json.rules.filter(({ advice }: { advice?: true }) => !advice)).toHaveLength(236);
    const { stdout } = await workbench(["conformance", "--list-rules", "--only", "stdio", "--ignore", "*/exit-*"]);
    expect(stdout.trimEnd().split("\n")).toEqual([
      "stdio",
      expect.stringMatching(/stdout-only-messages +error/),
      expect.stringContaining("one-line-per-message"),
    ]);
  });
});

describe("a warning", () => {
  const only = ["prompts/unknown-name"];

  test("fails only with --strict", async () => {
    const target = await model("prompts/unknown-name");
    expect(isSuccess(await checkConformance(target, { only }))).toBe(true);
    expect(await checkConformance(target, { only, strict: true })).toMatchObject({ failed: 1, passed: 0 });
  });

  test("is no plain tick", async () => {
    const report = await checkConformance(await model("prompts/unknown-name"), { only });
    expect(await renderReport(report)).not.toContain("✓");
    expect(await renderReport(report, "html")).toMatch(
      /class="mark warning"[^>]*><\/i>\s*<span class="title">\s*<b>prompts\/unknown-name/,
    );
  });
});

test("a broken rule is one SARIF result", async () => {
  const report = await checkConformance(await model("lifecycle/ping"), { only: ["lifecycle/ping"] });
  expect(JSON.parse(await renderReport(report, "sarif")).runs[0].results).toMatchObject([{ ruleId: "lifecycle/ping" }]);
});

describe("--only and --ignore", () => {
  test("take ids, areas and globs", async () => {
    const options = { only: ["lifecycle/ping", "pagination", "*/unknown-*"], ignore: ["*-cursor*", "prompts"] };
    const { tests } = await checkConformance(await model(), options);
    expect(tests.map(({ testId }) => testId)).toEqual([
      "lifecycle/ping",
      "tools/unknown-tool",
      "pagination/cursor-string",
      "tasks/unknown-id",
    ]);
  });

  test.each([
    [{ only: ["tool"] }, 'only "tool" matches no rule.'],
    [{ ignore: ["tools/nope"] }, 'ignore "tools/nope" matches no rule.'],
    [{ only: ["tools"], ignore: ["*"] }, "leaves no rule"],
    [{ only: ["stdio"] }, "No selected rule applies"],
    [{ updateBaseline: true }, "updateBaseline needs baseline."],
    [{ allowOrigins: ["example"] }, "not a URL"],
  ])("%j is refused", async (options, message) => {
    await expect(checkConformance(await model(), options)).rejects.toThrow(message);
  });
});

describe("a baseline", () => {
  const only = ["lifecycle/ping", "pagination/invalid-cursor", "prompts/unknown-name"];

  test("accepts what it holds, and fails on what is new or stale", async () => {
    const { path, read } = scratch();
    const options = { only, strict: true, baseline: path("accepted.json") };
    const known = await model("lifecycle/ping", "pagination/invalid-cursor");
    await expect(checkConformance(known, options)).rejects.toThrow("There is no baseline");
    await checkConformance(known, { ...options, updateBaseline: true });
    const rules = () => JSON.parse(read("accepted.json")).accepted.map(({ rule }: { rule: string }) => rule);
    expect(rules()).toEqual(["lifecycle/ping", "pagination/invalid-cursor"]);
    expect(await checkConformance(known, options)).toMatchObject({ passed: 1, skipped: 2, failed: 0, findings: [] });

    const changed = await model("lifecycle/ping", "prompts/unknown-name");
    const { tests } = await checkConformance(changed, options);
    expect(tests.filter(({ status }) => status === "failed")).toMatchObject([
      { testId: "prompts/unknown-name" },
      { testId: "pagination/invalid-cursor", suite: "baseline" },
    ]);

    // An entry whose rule was not checked is neither stale nor dropped.
    await checkConformance(changed, { ...options, ignore: ["lifecycle"], updateBaseline: true });
    expect(rules()).toEqual(["lifecycle/ping", "prompts/unknown-name"]);
  });

  test("keeps an entry with no message, and its reason", async () => {
    const accepted = [{ rule: "lifecycle/ping", reason: "The SDK does it." }];
    const { path, read } = scratch({ file: JSON.stringify({ schemaVersion: 1, accepted }) });
    await checkConformance(await model("lifecycle/ping"), { only, baseline: path("file"), updateBaseline: true });
    expect(JSON.parse(read("file")).accepted).toEqual(accepted);
  });

  test.each([
    ["[]", "is not a JSON object"],
    ['{"schemaVersion":1,"accepted":[],}', "is not valid JSON"],
    ['{"schemaVersion":2}', "needs a newer"],
    ['{"schemaVersion":1,"accepted":[{"rule":"lifecycle/pong"}]}', "unknown rule"],
    ['{"schemaVersion":1,"accepted":[{"rule":"lifecycle/ping","mesage":""}]}', "unknown key"],
  ])("%s is refused, even to update it", async (file, message) => {
    const options = { baseline: scratch({ file }).path("file"), updateBaseline: true };
    await expect(checkConformance({ command: "mcpwb-no-such-program" }, options)).rejects.toThrow(message);
  });
});

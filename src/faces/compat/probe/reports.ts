import type { JsonObject } from "../../../base/json/value.js";
import { indent } from "../../../base/text/escape.js";
import { VERSION } from "../../../base/util/version.js";
import { printable, printableLine } from "../../../services/reporters/common/printable.js";
import { repositoryRoot, standInFile } from "../../../services/reporters/common/repository.js";
import { renderJson } from "../../../services/reporters/json.js";
import { element } from "../../../services/reporters/junit.js";
import { fileUri, fingerprinter, message, region, ruleTexts, SARIF_SCHEMA } from "../../../services/reporters/sarif.js";
import type { Style } from "../../../services/reporters/terminal/style.js";
import { countOf, type Scenario } from "./scenarios.js";

export function jsonReport(scenarios: Scenario[], passed: boolean): JsonObject {
  return {
    passed,
    scenarios: scenarios.map(({ name, status, reason }) => ({
      name,
      passed: status !== "FAIL",
      skipped: status === "SKIP",
      error: status === "FAIL" ? reason : undefined,
    })),
  };
}

export function junitReport(scenarios: Scenario[], name: string): string {
  const totals = {
    name,
    tests: scenarios.length,
    failures: countOf(scenarios, "FAIL"),
    skipped: countOf(scenarios, "SKIP"),
    errors: 0,
  };
  const cases = scenarios.flatMap((each) =>
    element("testcase", { name: each.name, classname: "mcp_probe" }, verdictOf(each)),
  );
  const root = element("testsuites", totals, element("testsuite", totals, cases));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root.join("\n")}\n`;
}

function verdictOf({ status, reason = "" }: Scenario): string[] {
  if (status === "FAIL") return element("failure", { message: "scenario failed" }, reason);
  return status === "SKIP" ? element("skipped", { message: reason }, []) : [];
}

/** `file` is the suite. A pack has none, so its results are placed in one of the server's. */
export function sarifReport(scenarios: Scenario[], file: string | undefined, serverFiles: string[]): string {
  const root = repositoryRoot();
  const uri = fileUri(root, file ?? standInFile(root, serverFiles));
  const fingerprint = fingerprinter();
  const noted = scenarios.filter(({ status }) => status !== "PASS");
  const rules = new Map(noted.map(({ name }) => [ruleIdOf(name), name]));
  const ruleIds = [...rules.keys()];
  const results = noted.map(({ name, status, reason = "", location }) => ({
    ruleId: ruleIdOf(name),
    ruleIndex: ruleIds.indexOf(ruleIdOf(name)),
    level: status === "FAIL" ? "error" : "note",
    message: message(status === "FAIL" ? reason : `scenario "${name}" was skipped: ${reason}`),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: region(location) } }],
    partialFingerprints: { primaryLocationLineHash: fingerprint([name]) },
  }));
  const driver = {
    name: "mcp-probe",
    semanticVersion: VERSION,
    rules: [...rules].map(([id, name]) => ({
      id,
      ...ruleTexts(`Scenario: ${name}`, `The scenario "${name}" did not pass.`),
    })),
  };
  return renderJson({ $schema: SARIF_SCHEMA, version: "2.1.0", runs: [{ tool: { driver }, results }] });
}

function ruleIdOf(name: string): string {
  return `mcp-probe/${name.match(/[\p{L}\p{N}_.]+/gu)?.join("-") ?? "scenario"}`;
}

export interface Header {
  suite: string;
  server: string;
  requested: string;
  /** These two are absent if no connection was made. */
  negotiated?: string;
  capabilities?: string[];
}

const COLOURS = { PASS: "green", FAIL: "red", SKIP: "yellow" } as const;

export function humanReport(header: Header, scenarios: Scenario[], passed: boolean, style: Style): string {
  const { suite, server, requested, negotiated = "none", capabilities = [] } = header;
  const facts = [
    `mcp-probe ${VERSION}`,
    `suite: ${suite}`,
    `server: ${server}`,
    `protocol: requested ${requested}, negotiated ${negotiated}`,
    `capabilities: ${capabilities.join(", ") || "none"}`,
  ];
  const lines = scenarios.flatMap(({ name, status, reason }) => [
    `${style[COLOURS[status]](status)} ${printableLine(name, 300)}`,
    ...(reason ? [indent(printable(`${status === "SKIP" ? "reason" : "error"}: ${reason}`), "     ")] : []),
  ]);
  const counts = `${countOf(scenarios, "PASS")} passed, ${countOf(scenarios, "FAIL")} failed, ${countOf(scenarios, "SKIP")} skipped`;
  const summary = `summary: ${passed ? style.green("OK") : style.red("FAILED")} (${counts}, ${scenarios.length} total)`;
  return [facts.map((fact) => printableLine(fact, 500)), lines, [summary]]
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n");
}

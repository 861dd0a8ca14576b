import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { anyPathUnder } from "../../base/files/path-under.js";
import { stringifyJson } from "../../base/json/codec.js";
import type { JsonObject } from "../../base/json/value.js";
import type { Location } from "../../base/report/problem.js";
import { isSuccess, partsOf, type Report } from "../../base/report/report.js";
import { truncate } from "../../base/text/escape.js";
import { VERSION } from "../../base/util/version.js";
import { type Alert, listAlerts } from "./common/alerts.js";
import { explanationText } from "./common/explain.js";
import { printable, printableLine } from "./common/printable.js";
import { repositoryRoot, standInFile } from "./common/repository.js";
import { PRODUCT } from "./common/summary.js";

export const SARIF_SCHEMA =
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LONGEST_PART = 2000;
// GitHub's limits. It refuses a run with more results, and a description may have 1,024 characters once escaped.
const MOST_RESULTS = 25_000;
const LONGEST_DESCRIPTION = 500;

/** SARIF 2.1.0, as GitHub's code scanning takes it. */
export function renderSarif(report: Report, serverFiles?: string[]): string {
  const root = repositoryRoot();
  const standIn = standInFile(root, serverFiles);
  const alerts = listAlerts(report).slice(0, MOST_RESULTS);
  const firstOfRule = new Map<string, Alert>();
  for (const alert of alerts) if (!firstOfRule.has(alert.rule)) firstOfRule.set(alert.rule, alert);
  const ruleIds = [...firstOfRule.keys()];
  const fingerprint = fingerprinter();
  const results = alerts.map((alert): JsonObject => {
    const { rule, level, test, explanation, file, identity } = alert;
    const uri = fileUri(root, file ?? standIn);
    const text = explanationText({ ...explanation, location: undefined }, LONGEST_PART);
    const hash = fingerprint([rule, file && uri, ...identity]);
    return {
      ruleId: printable(rule),
      ruleIndex: ruleIds.indexOf(rule),
      level,
      message: message(test === undefined ? text : `${printableLine(test, 200)}: ${text}`),
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: region(explanation.location) } }],
      // GitHub reads only the first. A hash of the line would not tell apart the findings about a live server.
      partialFingerprints: { primaryLocationLineHash: hash, "mcpWorkbench/v1": hash },
    };
  });
  const parts = partsOf(report);
  const rules = [...firstOfRule.values()].map((alert) => describeRule(alert, parts));
  const run = {
    tool: { driver: { name: PRODUCT, version: VERSION, rules } },
    columnKind: "utf16CodeUnits",
    results,
    properties: { success: isSuccess(report) },
  };
  return `${stringifyJson({ $schema: SARIF_SCHEMA, version: "2.1.0", runs: [run] }, 2)}\n`;
}

function describeRule({ rule, level, test, explanation }: Alert, parts: Report[]): JsonObject {
  const { name, assertion, help, url } = explanation;
  const common = { id: printable(rule), defaultConfiguration: { level } };
  // A test's help is about that one test, whereas a finding's help belongs to its rule.
  if (test !== undefined) {
    const title = assertion ? `An assertion of kind ${assertion.kind} failed` : `A test did not pass: ${name}`;
    return { ...common, ...ruleTexts(title, `${title}.`) };
  }
  const statement = parts
    .map(
      ({ hostMatrix, tests }) =>
        hostMatrix?.rules[rule]?.statement ?? tests.find(({ testId }) => testId === rule)?.description,
    )
    .find(Boolean);
  return { ...common, ...ruleTexts(rule, statement ?? explanation.message, help), helpUri: url };
}

/** The three texts that code scanning requires of a rule. */
export function ruleTexts(title: string, description: string, help?: string): JsonObject {
  const brief = (text: string): JsonObject => message(truncate(printable(text), LONGEST_DESCRIPTION));
  return {
    shortDescription: brief(title),
    fullDescription: brief(description),
    help: message(help || "The alert's message says what happened."),
  };
}

/** In a message, `{0}` is a placeholder and `[text](target)` is a link. */
export function message(text: string): JsonObject {
  return { text: printable(text).replace(/[{}]/g, "$&$&").replaceAll("](", "]\\(") };
}

export function fileUri(root: string, file: string): string {
  const path = anyPathUnder(root, file);
  if (path !== undefined) return printable(path).split("/").map(encodeURIComponent).join("/");
  // Node leaves these in a path, though a URI may not hold them.
  return pathToFileURL(file).href.replace(/[[\]^|]/g, encodeURIComponent);
}

export function region(location: Location | undefined): JsonObject {
  // Code scanning wants a line even for a whole file.
  if (!location) return { startLine: 1 };
  const { line, column, length } = location;
  return { startLine: line, startColumn: column, endColumn: length ? column + length : undefined };
}

/** Alerts of the same identity are numbered, so that a viewer does not merge them. */
export function fingerprinter(): (identity: Alert["identity"]) => string {
  const seen = new Map<string, number>();
  return (identity) => {
    const hash = createHash("sha256").update(stringifyJson(identity)).digest("hex").slice(0, 32);
    const ordinal = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, ordinal);
    return `${hash}:${ordinal}`;
  };
}

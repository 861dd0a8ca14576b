import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { anyPathUnder } from "../files/path-under.js";
import { stringifyJson } from "../json/codec.js";
import type { JsonObject } from "../json/value.js";
import type { Location } from "../report/problem.js";
import { isSuccess, type Report } from "../report/report.js";
import { VERSION } from "../version.js";
import { type Alert, listAlerts } from "./alerts.js";
import { explanationText } from "./explain.js";
import { printable, printableLine } from "./printable.js";
import { PRODUCT } from "./summary.js";

export const SARIF_SCHEMA =
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LONGEST_PART = 2000;

/** SARIF 2.1.0. Files under `root` get relative URIs. */
export function renderSarif(report: Report, root = "."): string {
  const alerts = listAlerts(report);
  const firstOfRule = new Map<string, Alert>();
  for (const alert of alerts) if (!firstOfRule.has(alert.rule)) firstOfRule.set(alert.rule, alert);
  const ruleIds = [...firstOfRule.keys()];
  const fingerprint = fingerprinter();
  const results = alerts.map((alert): JsonObject => {
    const { rule, level, test, explanation, file, identity } = alert;
    const uri = file && fileUri(root, file);
    const text = explanationText({ ...explanation, location: undefined }, LONGEST_PART);
    return {
      ruleId: printable(rule),
      ruleIndex: ruleIds.indexOf(rule),
      level,
      message: message(test === undefined ? text : `${printableLine(test, 200)}: ${text}`),
      locations: uri ? [{ physicalLocation: { artifactLocation: { uri }, region: region(explanation.location) } }] : [],
      partialFingerprints: { "mcpWorkbench/v1": fingerprint([rule, uri, ...identity]) },
    };
  });
  const run = {
    tool: { driver: { name: PRODUCT, version: VERSION, rules: [...firstOfRule.values()].map(describeRule) } },
    columnKind: "utf16CodeUnits",
    results,
    properties: { success: isSuccess(report) },
  };
  return `${stringifyJson({ $schema: SARIF_SCHEMA, version: "2.1.0", runs: [run] }, 2)}\n`;
}

function describeRule({ rule, level, test, explanation }: Alert): JsonObject {
  const { name, assertion, help, url } = explanation;
  const common = { id: printable(rule), defaultConfiguration: { level } };
  // A test's help is about that one test, whereas a finding's help belongs to its rule.
  if (test === undefined) {
    return { ...common, shortDescription: message(rule), help: help ? message(help) : undefined, helpUri: url };
  }
  const description = assertion ? `An assertion of kind ${assertion.kind} failed` : `A test did not pass: ${name}`;
  return { ...common, shortDescription: message(description) };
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
function fingerprinter(): (identity: Alert["identity"]) => string {
  const seen = new Map<string, number>();
  return (identity) => {
    const hash = createHash("sha256").update(stringifyJson(identity)).digest("hex").slice(0, 32);
    const ordinal = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, ordinal);
    return `${hash}:${ordinal}`;
  };
}

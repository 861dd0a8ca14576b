import { existsSync } from "node:fs";
import { parseJsonDocument } from "../../base/files/json-document.js";
import { readText } from "../../base/files/read-text.js";
import { FileGuard } from "../../base/files/write/guard.js";
import { stringifyJson } from "../../base/json/codec.js";
import { isObject, type Json, valueAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import { type Finding, identityOf } from "../../base/report/finding.js";
import { Problem, usageProblem } from "../../base/report/problem.js";
import type { TestResult } from "../../base/report/report.js";
import { stored } from "../../base/secrets/boundary.js";
import { MASK, type Redactor } from "../../base/secrets/redact.js";
import { fitsMasks } from "../../base/secrets/stored-masks.js";
import { didYouMean } from "../../base/text/suggest.js";

const VERSION = 1;
const KEYS = ["rule", "tool", "message", "reason"];

/** Accepts the findings that have these fields. A field that is left out matches any. */
interface Entry {
  rule: string;
  tool?: string;
  message?: string;
  /** For people. An update keeps it. */
  reason?: string;
}

interface BaselineOptions {
  baseline?: string;
  updateBaseline?: boolean;
  redactor: Redactor;
}

/** A file of findings that are known and accepted, of any check. */
export class Baseline {
  readonly #used = new Set<Entry>();

  private constructor(
    private readonly file: string,
    private readonly entries: Entry[],
    private readonly redactor: Redactor,
    private readonly isUpdating: boolean,
  ) {}

  /** The one that the options name, if any. `rules` are the ids that its entries may have. */
  static open(options: BaselineOptions, rules: readonly string[]): Baseline | undefined {
    const { baseline: file, updateBaseline: isUpdating = false, redactor } = options;
    if (file === undefined && isUpdating) throw usageProblem(advice`{updateBaseline} needs {baseline FILE}.`);
    if (file === undefined) return undefined;
    const isNew = !existsSync(file) || (isUpdating && readText(file).trim() === "");
    const entries = isNew ? [] : readEntries(file, rules);
    if (isUpdating) new FileGuard().claim(file, "baseline");
    if (isUpdating || !isNew) return new Baseline(file, entries, redactor, isUpdating);
    throw new Problem({
      code: "file",
      message: `There is no baseline ${file}.`,
      help: advice`Write it with {updateBaseline}.`,
    });
  }

  /** While updating, it accepts all. */
  accepts(finding: Finding): boolean {
    const { rule, tool, message, level } = finding;
    if (level === "note") return false;
    const fitting = this.entries.filter((entry) => fits(entry, finding));
    if (fitting.length === 0 && this.isUpdating) {
      const entry = { rule, tool, message };
      this.entries.push(entry);
      fitting.push(entry);
    }
    for (const entry of fitting) this.#used.add(entry);
    return fitting.length > 0;
  }

  /** Writes the file if updating. Otherwise returns a failed test for each entry whose rule ran without finding it. */
  conclude(judgedRules: readonly string[]): TestResult[] {
    const judged = new Set([...judgedRules, ...[...this.#used].map(({ rule }) => rule)]);
    const stale = this.entries.filter((entry) => judged.has(entry.rule) && !this.#used.has(entry));
    if (!this.isUpdating) return stale.map((entry) => this.#staleTest(entry));
    const order = ({ rule, tool = "", message = "" }: Entry): string => [rule, tool, message].join("\n");
    const accepted = this.entries
      .filter((entry) => !stale.includes(entry))
      .map((entry) => ({ ...stored(entry, this.redactor), rule: entry.rule }))
      .sort((a, b) => (order(a) < order(b) ? -1 : 1));
    new FileGuard().write(this.file, "baseline", `${stringifyJson({ schemaVersion: VERSION, accepted }, 2)}\n`);
    return [];
  }

  #staleTest({ rule, message }: Entry): TestResult {
    const stale = {
      assertion: { kind: "baseline", label: "stale" },
      passed: false,
      message: `${this.file} accepts a finding that is no longer made${message ? `: ${message}` : "."}`,
      help: advice`Remove the entry, or run with {updateBaseline}, so that the fault cannot come back unseen.`,
    };
    return { testId: rule, suite: "baseline", status: "failed", durationMs: 0, assertionResults: [stale] };
  }
}

function fits(entry: Entry, found: Finding): boolean {
  const [{ rule, tool, message }, finding] = [identityOf(entry), identityOf(found)];
  const isSameMessage = message === undefined || isAlike(message, finding.message ?? "");
  return rule === finding.rule && (tool === undefined || fitsMasks(tool, finding.tool ?? "")) && isSameMessage;
}

/** A mask changes where a quotation is cut, so a message with either is compared only by its start and end. */
function isAlike(one: string, other: string): boolean {
  const [a, b] = [one.replaceAll(MASK, "…").split("…"), other.replaceAll(MASK, "…").split("…")];
  const covers = (parts: string[], text: string): boolean =>
    parts.length > 1 && text.startsWith(parts[0] ?? "") && text.endsWith(parts.at(-1) ?? "");
  return one === other || covers(a, other) || covers(b, one);
}

function readEntries(file: string, rules: readonly string[]): Entry[] {
  const refuse = (why: string, help?: string): never => {
    throw new Problem({ code: "file", message: `The baseline ${file} ${why}.`, help });
  };
  const document = parseJsonDocument(readText(file), file).value;
  const [version, accepted] = [valueAt(document, "schemaVersion"), valueAt(document, "accepted")];
  if (typeof version === "number" && version > VERSION)
    refuse(`has version ${version}, which needs a newer MCP Workbench`);
  if (version !== VERSION || !Array.isArray(accepted)) {
    return refuse(`is not a JSON object with "schemaVersion": ${VERSION} and a list "accepted"`);
  }
  return accepted.map((entry: Json, index): Entry => {
    const place = `has an entry (number ${index + 1})`;
    if (!isObject(entry) || typeof entry.rule !== "string") return refuse(`${place} with no "rule"`);
    for (const [key, value] of Object.entries(entry)) {
      if (!KEYS.includes(key)) refuse(`${place} with the unknown key "${key}"`, didYouMean(key, KEYS));
      if (typeof value !== "string") refuse(`${place} whose "${key}" is not text`);
    }
    if (!rules.includes(entry.rule))
      refuse(`${place} for the unknown rule "${entry.rule}"`, didYouMean(entry.rule, rules, "Rules include"));
    return { ...entry, rule: entry.rule };
  });
}

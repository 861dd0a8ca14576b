import { existsSync } from "node:fs";
import { parseJsonDocument } from "../../base/files/json-document.js";
import { readText } from "../../base/files/read-text.js";
import { FileGuard } from "../../base/files/write/guard.js";
import { stringifyJson } from "../../base/json/codec.js";
import { isObject, type Json, valueAt } from "../../base/json/value.js";
import { advice } from "../../base/report/advice.js";
import type { Finding } from "../../base/report/finding.js";
import { Problem, usageProblem } from "../../base/report/problem.js";
import { isSameFinding } from "../../base/report/same-finding.js";
import { stored } from "../../base/secrets/boundary.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { fitsMasks } from "../../base/secrets/stored-masks.js";
import { didYouMean } from "../../base/text/suggest.js";

const VERSION = 1;
const KEYS = ["server", "rule", "tool", "pointer", "message", "foundBy", "reason"];
/** Rules whose findings a baseline of 0.6.0 holds under another id. */
const SPLIT_FROM: Record<string, string> = {
  "client/declared-capabilities-early": "client/declared-capabilities",
  "annotations/unused-hint": "annotations/contradictory",
};

/** Accepts the findings that have this rule, tool and pointer. One that is left out matches any. */
export interface Entry {
  /** Its key in a host's config, if all of that file's servers were checked. */
  server?: string;
  rule: string;
  tool?: string;
  pointer?: string;
  /** For people, except that the names in it tell apart findings that have no tool. */
  message?: string;
  /** The check that made the finding, and so can tell that it is gone. */
  foundBy?: string;
  /** For people. An update keeps it. */
  reason?: string;
}

/** What one check looked for. */
export interface Search {
  /** The `foundBy` of the entries that it gives rise to. */
  nameFor(rule: string): string;
  wouldFind(entry: Entry): "surely" | "perhaps" | "no";
}

interface BaselineOptions {
  baseline?: string;
  updateBaseline?: boolean;
  /** The server's key, if all the servers of a host's config share the file. */
  oneOfSeveral?: string;
  redactor: Redactor;
}

/** A file of findings that are known and accepted, of any check. */
export class Baseline {
  readonly #used = new Set<Entry>();
  readonly #missed = new Map<Entry, { check: string; isCertain: boolean }>();

  private constructor(
    private readonly file: string,
    private readonly entries: Entry[],
    private readonly redactor: Redactor,
    private readonly isUpdating: boolean,
    private readonly server?: string,
  ) {}

  /** The one that the options name, if any. `rules` are the ids that its entries may have. */
  static open(options: BaselineOptions, rules: readonly string[]): Baseline | undefined {
    const { baseline: file, updateBaseline: isUpdating = false, redactor } = options;
    if (file === undefined && isUpdating) throw usageProblem(advice`{updateBaseline} needs {baseline FILE}.`);
    if (file === undefined) return undefined;
    const isNew = !existsSync(file) || (isUpdating && readText(file).trim() === "");
    const entries = isNew ? [] : readEntries(file, rules);
    if (isUpdating) new FileGuard().claim(file, "baseline");
    if (isUpdating || !isNew) return new Baseline(file, entries, redactor, isUpdating, options.oneOfSeveral);
    throw new Problem({
      code: "file",
      message: `There is no baseline ${file}.`,
      help: advice`Write it with {updateBaseline}.`,
    });
  }

  /** While updating, it accepts all. A note needs no entry, but one that it has is not stale. */
  accepts(finding: Finding, remarks: Pick<Entry, "foundBy" | "reason"> = {}): boolean {
    const { rule, tool, pointer, message, level } = finding;
    const { server } = this;
    const fitting = this.entries.filter((entry) => (entry.server ?? server) === server && fits(entry, finding));
    if (fitting.length === 0 && this.isUpdating && level !== "note") {
      const entry = { server, rule, tool, pointer, message, ...remarks };
      this.entries.push(entry);
      fitting.push(entry);
    }
    for (const entry of fitting) this.#used.add(entry);
    return fitting.length > 0 && level !== "note";
  }

  /** To be called when a check has ended. */
  searched(search: Search, check: string): void {
    for (const entry of this.entries.filter(({ server }) => server === this.server)) {
      const chance = this.#used.has(entry) ? "no" : search.wouldFind(entry);
      // What 0.6.0 told as several findings may now be one.
      const mayBeMerged =
        !entry.foundBy && [...this.#used].some(({ rule, tool }) => rule === entry.rule && tool === entry.tool);
      if (chance !== "no") this.#missed.set(entry, { check, isCertain: chance === "surely" && !mayBeMerged });
      // One without a message was written by hand, and stays as it is.
      if (this.#used.has(entry) && entry.message !== undefined) entry.foundBy ??= search.nameFor(entry.rule);
    }
  }

  /** Writes the file if updating. Otherwise returns a finding for each entry that was looked for and not found. */
  conclude(): { check: string; rule: string; finding: Finding }[] {
    const missed = [...this.#missed].filter(([entry]) => !this.#used.has(entry));
    if (!this.isUpdating)
      return missed.map(([entry, { check, isCertain }]) => ({
        check,
        rule: entry.rule,
        finding: this.#stale(entry, isCertain),
      }));
    const gone = new Set(missed.filter(([, { isCertain }]) => isCertain).map(([entry]) => entry));
    const order = ({ server, rule, tool, pointer, message }: Entry): string =>
      [server, rule, tool, pointer, message].join("\n");
    const accepted = this.entries
      .filter((entry) => !gone.has(entry))
      .map((entry) => ({
        ...stored(entry, this.redactor),
        server: entry.server,
        rule: entry.rule,
        foundBy: entry.foundBy,
      }))
      .sort((a, b) => (order(a) < order(b) ? -1 : 1));
    new FileGuard().write(this.file, "baseline", `${stringifyJson({ schemaVersion: VERSION, accepted }, 2)}\n`);
    return [];
  }

  #stale({ rule, tool, pointer, message, reason }: Entry, isCertain: boolean): Finding {
    const which = [rule, tool && `in ${tool}`, pointer && `at ${pointer}`].filter(Boolean).join(" ");
    const told = Object.entries({ accepted: message, reason }).flatMap(([label, text]) =>
      text ? { label, text } : [],
    );
    return {
      rule: "baseline/stale",
      level: isCertain ? "error" : "note",
      message: `${this.file} accepts a finding that ${isCertain ? "no longer occurs" : "did not occur in this run"}: ${which}.`,
      help: isCertain
        ? advice`Remove the entry${advice`, or run with {updateBaseline}`}, so that the fault cannot come back unseen.`
        : "Another seed or revision may still show it. If not, remove the entry.",
      evidence: told,
      count: 1,
    };
  }
}

function fits(entry: Entry, finding: Finding): boolean {
  if (entry.rule !== finding.rule && (entry.foundBy || entry.rule !== SPLIT_FROM[finding.rule])) return false;
  const filled = (key: "tool" | "pointer"): string | undefined =>
    entry[key] !== undefined && fitsMasks(entry[key], finding[key] ?? "") ? finding[key] : entry[key];
  const tool = filled("tool");
  return isSameFinding(
    { ...entry, tool, pointer: filled("pointer") },
    { ...finding, rule: entry.rule, tool: tool && finding.tool },
  );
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

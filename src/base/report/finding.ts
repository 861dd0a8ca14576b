import { jsonEqual } from "../json/equal.js";
import type { Json, JsonObject } from "../json/value.js";
import type { Evidence, Location } from "./problem.js";

/** Most severe first. */
export const LEVELS = ["error", "warning", "note"] as const;
export type Level = (typeof LEVELS)[number];

export function isAtLeast(level: Level, threshold: Level): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(threshold);
}

/** Something that can be found, as data. The rules of every check have this shape. */
export interface Rule {
  /** Stable, of the form `area/name`. */
  id: string;
  level: Level;
  /** The rule in a sentence. */
  statement?: string;
  /** How to fix it. */
  help: string;
  /** The clause of the specification. */
  url?: string;
  inherited?: string[];
  /** Of little consequence, or true of nearly every server. Only `conformance` reports it. */
  minor?: true;
  needs?: Prerequisites;
}

/** What it takes to judge a rule. */
export interface Prerequisites {
  /** The server declares it. */
  capability?: string;
  /** A call of one of the server's tools: `only` if nothing else counts, `mostly` if other traffic now and then does. */
  toolCall?: "only" | "mostly";
  /** The key of an option that must be given. */
  option?: string;
}

export interface Finding {
  rule: string;
  level: Level;
  /** What is wrong, in a sentence that names the thing. */
  message: string;
  help?: string;
  tool?: string;
  pointer?: string;
  location?: Location;
  evidence?: Evidence[];
  url?: string;
  /** From the fuzzer: the simplest arguments of `tool` that were found to cause it. */
  arguments?: JsonObject;
  /** From `lint`: the ids of the hosts that it applies to. */
  hosts?: string[];
  /** From the diff: whole arguments that are no longer valid, or a whole result that is now possible. */
  witness?: Json;
  /** The official SDKs that cause this in every server and cannot be configured not to. It is then at most a warning. */
  inherited?: string[];
  /** Its rule is minor, so the terminal gives it one line. */
  minor?: true;
  /** From a check of all a host's servers: its server's key in the config. */
  server?: string;
  /** How often it was seen. */
  count: number;
  /** In a report of several parts, the index of its own. */
  part?: number;
}

export interface FindingDetails extends Pick<Finding, "message" | "tool" | "pointer" | "location" | "evidence"> {
  /** The server crashed or hung, which is an error whatever the level of the rule, unless it is inherited. */
  isFatal?: boolean;
  /** In place of the rule's, where the harm depends on what was seen. */
  level?: Level;
}

/** The request whose answer a finding is about. */
export interface SourceRequest {
  method: string;
  params: JsonObject;
}

const MOST_FINDINGS_PER_RULE = 50;
const MOST_EVIDENCE = 3;

/** Collects findings. Repeats are merged and counted, so a flood of them takes bounded memory. */
export class Findings {
  /** Sees each finding as it comes, repeats included. */
  onFound: ((finding: Finding, sourceRequest?: SourceRequest) => void) | undefined;
  readonly #byRule = new Map<string, Finding[]>();

  add(rule: Rule, { isFatal, level: own, ...details }: FindingDetails, sourceRequest?: SourceRequest): Finding {
    const { id, help, url, inherited, minor } = rule;
    const level = isFatal && !inherited ? "error" : (own ?? rule.level);
    const marks = { ...(inherited && { inherited }), ...(minor && !isFatal && { minor }) };
    const finding = { rule: id, level, ...details, help, url, ...marks, count: 1 };
    this.merge(finding, sourceRequest);
    return finding;
  }

  merge(finding: Finding, sourceRequest?: SourceRequest): void {
    this.onFound?.(finding, sourceRequest);
    // The level is part of the key: an error merged into a warning would not fail the run.
    const key = `${finding.rule} ${finding.level}`;
    const known = this.#byRule.get(key) ?? [];
    this.#byRule.set(key, known);
    const same = known.find((other) => isRepeat(other, finding)) ?? known[MOST_FINDINGS_PER_RULE - 1];
    if (!same) return void known.push({ ...finding });
    same.count += finding.count;
    const shown = same.evidence ?? [];
    // Half of a repeat's evidence would be a request without its answer.
    if (shown.length > 0 && shown.length + (finding.evidence?.length ?? 0) > MOST_EVIDENCE) return;
    const fresh = finding.evidence?.filter(({ text }) => !shown.some((other) => other.text === text)) ?? [];
    if (fresh.length > 0) same.evidence = [...shown, ...fresh].slice(0, MOST_EVIDENCE);
  }

  list(): Finding[] {
    return [...this.#byRule.values()].flat();
  }
}

export function mergeFindings(all: readonly Finding[]): Finding[] {
  const findings = new Findings();
  for (const finding of all) findings.merge(finding);
  return findings.list();
}

type Identity = Pick<Finding, "rule" | "tool" | "pointer"> & { message?: string };

/** What makes it the same finding in another run. */
export function identityOf({ rule, tool, pointer, message }: Identity): Identity {
  // Ids, indexes and counts shift from run to run. Error codes and statuses are longer, and do tell findings apart.
  return { rule, tool, pointer, message: message?.replace(/(?<![-\d]|HTTP )\d+/g, "0") };
}

/** Within a run, a finding with other numbers or at another line has something of its own to tell. */
function isRepeat(a: Finding, b: Finding): boolean {
  const isSamePlace = a.location?.file === b.location?.file && a.location?.line === b.location?.line;
  return a.message === b.message && isSamePlace && jsonEqual(identityOf(a), identityOf(b));
}

/** Whether a finding fails a check. Every verdict on a finding is this one. */
export function fails({ level }: Finding, terms: { strict?: boolean; failOn?: Level | "never" } = {}): boolean {
  const { strict, failOn = strict ? "warning" : "error" } = terms;
  return failOn !== "never" && isAtLeast(level, failOn);
}

/** Whether findings fail a command that was given `--strict`. */
export function failsStrict(findings: readonly Finding[]): boolean {
  return findings.some((finding) => fails(finding, { strict: true }));
}

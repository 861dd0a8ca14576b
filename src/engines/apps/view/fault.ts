import { type Finding, type FindingDetails, Findings } from "../../../base/report/finding.js";
import { entriesOfKind, type ViewEntry, type ViewLog } from "./log.js";
import { type ViewRuleId, viewRule } from "./rules.js";

export interface Fault extends Pick<FindingDetails, "message" | "evidence" | "level"> {
  rule: ViewRuleId;
  /** In place of the rule's. */
  help?: string;
}

export function findingsOf(faults: Fault[], tool: string): Finding[] {
  const findings = new Findings();
  for (const { rule, help, ...details } of faults)
    findings.add({ ...viewRule(rule), ...(help && { help }) }, { ...details, tool });
  // How often a view repeats a fault depends on how long it was watched.
  return findings.list().map((finding) => ({ ...finding, count: 1 }));
}

const LISTS: [directive: RegExp, list: string][] = [
  [/^connect/, "connectDomains"],
  [/^frame/, "frameDomains"],
  [/^base/, "baseUriDomains"],
  [/^(?:script|style|img|font|media)/, "resourceDomains"],
];

export function blockedFault({ directive, url }: Extract<ViewEntry, { kind: "blocked" }>): Fault {
  const rule = "apps/csp-violation";
  if (/eval$/.test(url)) {
    const what = url === "eval" ? "eval or new Function" : "WebAssembly";
    return {
      rule,
      message: `The policy blocked ${what}.`,
      help: `Build the view without ${what}. No declaration allows it.`,
    };
  }
  const origin = /^(?:https?|wss?):\/\/[^/]+/.exec(url)?.[0];
  const list = LISTS.find(([pattern]) => pattern.test(directive))?.[1];
  const help = origin && list && `Add "${origin}" to _meta.ui.csp.${list} of the resource's content, or do without it.`;
  // A query often differs from run to run.
  return { rule, message: `The policy (${directive}) blocked ${url.replace(/[?#].*/s, "") || "a request"}.`, help };
}

export function loadFault({ element, url }: Extract<ViewEntry, { kind: "load-failed" }>): Fault {
  return { rule: "apps/asset-loads", message: `The <${element}> at ${url} did not load.` };
}

/** The loads that failed for a reason other than the policy. */
export function failedLoads(log: ViewLog): Extract<ViewEntry, { kind: "load-failed" }>[] {
  const blocked = entriesOfKind(log, "blocked").map(({ url }) => url);
  // A violation names only the scheme of a data: or blob: URL.
  return entriesOfKind(log, "load-failed").filter(({ url }) => !blocked.some((each) => each && url.startsWith(each)));
}

export function thrown(rule: ViewRuleId, when: string, text: string): Fault {
  return { rule, message: `The view threw${when}: ${text}` };
}

// A client that refuses the tool list loses every tool in it, the sound ones too.
import type { Finding } from "../../base/report/finding.js";
import type { MatrixRow } from "../../base/report/host-matrix.js";
import type { RuleId } from "../../wire/protocol/rules/index.js";
import { type Host, type HostId, isAmong } from "./hosts.js";
import { isConfirmed, type LintRule } from "./rule.js";

/** Their own rules, which were held against the real hosts, say what a malformed definition costs. */
const OBSERVED: HostId[] = ["claude", "codex", "gemini", "opencode"];
/** Seen to keep the tools of a list that is faulty only in 2026-07-28: Codex takes it, and the others use the handshake. */
const UNHARMED: HostId[] = ["codex", "gemini", "opencode"];

/** What an official SDK's client refuses a list for, with the hosts that are known to take it all the same. */
const SPARED: Partial<Record<RuleId, HostId[]>> = {
  "tools/list-shape": [],
  "jsonrpc/result-type": UNHARMED,
  "jsonrpc/result-type-known": UNHARMED,
  "caching/hints-present": UNHARMED,
  "caching/ttl-non-negative": UNHARMED,
  "caching/scope-value": UNHARMED,
  // These have no TypeScript client, and their own rules say what becomes of the one tool.
  "tools/input-schema-object": ["openai", "vscode", "bedrock", ...OBSERVED],
  "tools/output-schema-object": ["openai", "vscode", "bedrock", ...OBSERVED],
};

/** Whether a finding of the wire rules is such a fault. Most of these rules apply to other results too. */
export function isListFault({ rule, level, message }: Finding): boolean {
  return level === "error" && Object.hasOwn(SPARED, rule) && /\btools\/list\b/.test(message);
}

/** Marks each row as refused for the hosts that lose the whole list, over a broken rule or a fault on the wire. */
export function markStoppedHosts(rows: MatrixRow[], hosts: Host[], broken: LintRule[], wireFindings: Finding[]): void {
  const faults = wireFindings.filter(isListFault);
  for (const host of hosts) {
    const open = isAmong(host, OBSERVED) ? faults.filter(({ tool }) => tool === undefined) : faults;
    const ids = new Set([...broken.map(({ id }) => id), ...open.map(({ rule }) => rule)]);
    const own = [...new Set(broken)].filter((rule) => rule.stopsList && isAmong(host, rule.hosts));
    const general = Object.entries(SPARED).filter(([id, spared]) => ids.has(id) && !isAmong(host, spared));
    const causes = [...own.map(({ id }) => id), ...general.map(([id]) => id)];
    if (causes.length === 0) continue;
    for (const { verdicts } of rows) {
      const { verdict, unconfirmed, rules = [] } = verdicts[host.id] ?? {};
      const isCertain = own.some(isConfirmed) || (verdict === "refused" && !unconfirmed);
      const all = [...new Set([...rules, ...causes])];
      verdicts[host.id] = { verdict: "refused", ...(!isCertain && { unconfirmed: true }), rules: all };
    }
  }
}

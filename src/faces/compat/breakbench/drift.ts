import { diffJson } from "../../../base/json/diff.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { compareText } from "../../../base/json/sort.js";
import { toPointer } from "../../../base/json/steps.js";
import type { Level } from "../../../base/report/finding.js";
import { asListed, type Tool } from "../../../engines/contract/compat/baseline.js";
import { CONTRACT_VERSION, type Contract } from "../../../engines/contract/contract.js";
import { diffContracts } from "../../../engines/diff/diff.js";

export const DRIFT_KINDS = ["TOOL_ADDED", "TOOL_CHANGED", "TOOL_REMOVED", "TOOL_RENAMED"] as const;

type Change = { path: string; severity: Level; message: string };

export type Drift = {
  kind: (typeof DRIFT_KINDS)[number];
  tool: string;
  details: { fields?: string[]; new_name?: string } | null;
  /** As `mcp-workbench diff` grades it: an error breaks clients. */
  severity: Level;
  changes?: Change[];
};

/** A listed tool as we mask it, and as mcp-breakbench 0.1 did. A baseline may hold either. */
export interface LiveTool {
  masked: Tool;
  firstMasked: Tool;
}

export function findDrift(baseline: Tool[], live: LiveTool[]): Drift[] {
  const [removed, added] = [new Set(baseline), new Set(live)];
  const drift: Drift[] = [];
  const pair = (old: Tool, now: LiveTool): void => void (removed.delete(old) && added.delete(now));
  // Masking may have given two tools the same name, so identical tools are paired first.
  for (const needsEqual of [true, false]) {
    for (const old of removed) {
      const now = [...added].find(
        (each) => hasSame("name", old, each) && (!needsEqual || changedFields(old, each).length === 0),
      );
      if (!now) continue;
      pair(old, now);
      if (!needsEqual) drift.push(changed(old, now));
    }
  }
  const twins = [...removed].flatMap((old) =>
    [...added].filter((now) => changedFields(old, now).length === 0).map((now) => ({ old, now })),
  );
  for (const { old, now } of twins) {
    if (twins.some((other) => (other.old === old) !== (other.now === now))) continue;
    pair(old, now);
    drift.push({ kind: "TOOL_RENAMED", tool: old.name, details: { new_name: now.masked.name }, severity: "error" });
  }
  for (const { name } of removed) drift.push({ kind: "TOOL_REMOVED", tool: name, details: null, severity: "error" });
  for (const { masked } of added)
    drift.push({ kind: "TOOL_ADDED", tool: masked.name, details: null, severity: "note" });
  return drift.sort((a, b) => compareText(a.kind, b.kind) || compareText(a.tool, b.tool));
}

/** What happened, to follow the kind and the tool. */
export function describeDrift({ details, severity, changes }: Drift): string {
  if (changes) return changes.map((change) => `${change.path} (${change.severity}): ${change.message}`).join(" ");
  return details?.new_name === undefined ? `(${severity})` : `to ${details.new_name} (${severity})`;
}

function hasSame(field: string, old: Tool, { masked, firstMasked }: LiveTool): boolean {
  return [masked, firstMasked].some((now) => jsonEqual(old[field] ?? null, now[field] ?? null));
}

/** Other than the name. */
function changedFields(old: Tool, now: LiveTool): string[] {
  const fields = new Set([...Object.keys(old), ...Object.keys(now.masked)]);
  return [...fields].filter((field) => field !== "name" && !hasSame(field, old, now)).sort();
}

function changed(old: Tool, now: LiveTool): Drift {
  const fields = changedFields(old, now);
  const { name } = now.masked;
  // For each changed field, use the masking that is closer to the baseline's, so that masks alone are no change.
  const nearer = fields.map((field) => {
    const distance = (tool: Tool): number => diffJson(old[field], tool[field]).length;
    return [field, (distance(now.firstMasked) < distance(now.masked) ? now.firstMasked : now.masked)[field]];
  });
  const changes = changesBetween({ ...old, name }, { ...old, name, ...Object.fromEntries(nearer) });
  const severity = (["error", "warning"] as const).find((level) => changes.some((each) => each.severity === level));
  return { kind: "TOOL_CHANGED", tool: name, details: { fields }, severity: severity ?? "note", changes };
}

/** Paths are JSON pointers into the tool as the server lists it. */
function changesBetween(before: Tool, after: Tool): Change[] {
  const contractOf = (tool: Tool): Contract => ({ contractVersion: CONTRACT_VERSION, tools: [asListed(tool)] });
  const { findings } = diffContracts(contractOf(before), contractOf(after));
  if (findings.length > 0)
    return findings.map(({ pointer = "", level, message }) => ({ path: pointer, severity: level, message }));
  const [first] = diffJson(asListed(before), asListed(after));
  return [
    {
      path: toPointer(first?.steps ?? []),
      severity: "note",
      message: "It is written differently, and means the same.",
    },
  ];
}

import { plural } from "../../escape.js";

export const report = {
  passed: (count: number): string => `${count} passed`,
  failed: (count: number): string => `${count} failed`,
  errors: (count: number): string => plural(count, "error"),
  warned: (count: number): string => `${count} with a warning`,
  skipped: (count: number): string => `${count} skipped`,
  total: (count: number): string => `${count} total`,
  pass: "PASS",
  fail: "FAIL",
  nothingRan: "NOTHING RAN",
  failures: "Did not pass",
  findings: "Findings",
  inherited: (count: number): string =>
    `${plural(count, "finding")} that an official SDK causes in any server built on it.`,
  inheritedFrom: "inherited from",
  more: (count: number): string => `… and ${count} more`,
  sameReason: (count: number): string => `${count} more tests skipped`,
  attempt: (number: number, total: number): string => `attempt ${number} of ${total}`,
  snapshotsUpdated: (count: number): string => `${plural(count, "snapshot")} updated`,
  shard: (index: number, total: number): string => `shard ${index}/${total}`,
  nothingChecked: "Nothing was checked, so the run does not pass.",
  errorFindings: (count: number): string => `${plural(count, "finding")} of level error failed the run.`,
  strict: (count: number): string => `${plural(count, "finding")} failed the run because of --strict.`,
  coverage: (server: string, share: string, covered: number, total: number): string =>
    `Coverage of ${server}: ${share} (${covered} of ${total})`,
  kinds: { tool: "tool", resource: "resource", template: "template", prompt: "prompt" },
  calls: (count: number): string => plural(count, "call"),
  neverUsed: "never used",
  unusedParameters: "never passed",
  belowMinimum: (minimum: number): string => `That is below the minimum of ${minimum}%.`,
};

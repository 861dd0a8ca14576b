import { readdirSync, readFileSync } from "node:fs";

/** On Linux, a process whose parent has gone is still known by this variable, which it inherited from the server. */
export const MARK_VARIABLE = "MCP_WORKBENCH_TREE";

/** The prefix of every marker that this process sets. */
export const OUR_MARKS = `[${process.pid}.${Date.now()}.`;

let given = 0;

export function newMark(): string {
  return `${OUR_MARKS}${++given}]`;
}

/** The processes that carry the marker. Reading every environment is slow, so those before `firstPid` are skipped. */
export function marked(mark: string, firstPid: number): number[] {
  const lastPid = Number(readOrNothing("/proc/loadavg").split(" ").at(-1));
  if (!lastPid) return [];
  // Process ids increase, and wrap around.
  const isNewer = (pid: number): boolean => pid > firstPid || (lastPid < firstPid && pid <= lastPid);
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => isNewer(pid) && readOrNothing(`/proc/${pid}/environ`).includes(mark));
}

function readOrNothing(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

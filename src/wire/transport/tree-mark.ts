import { readdirSync, readFileSync } from "node:fs";

/** On Linux, a process whose parent has gone is still known by this variable, which it inherited from the server. */
export const MARK_VARIABLE = "MCP_WORKBENCH_TREE";

/** The start of every mark that this process gives. */
export const OUR_MARKS = `[${process.pid}.${Date.now()}.`;

let given = 0;

export function newMark(): string {
  return `${OUR_MARKS}${++given}]`;
}

/** The processes that bear the mark. To read every environment is slow, so those older than `firstPid` are left out. */
export function marked(mark: string, firstPid: number): number[] {
  const lastPid = Number(readOrNothing("/proc/loadavg").split(" ").at(-1));
  if (!lastPid) return [];
  // Ids rise, and start again from the bottom.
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

import { open } from "node:fs/promises";
import { TRACE_FORMAT } from "../../../wire/trace/trace-lines.js";
import type { Project } from "../project.js";

export interface TraceFileInfo {
  name: string;
  bytes: number;
  changedAt: number;
}

const DEEPEST = 4;
const MOST_LOOKED_AT = 500;
const HEADER_BYTES = 200;

/** The traces near the top of the project, the latest first. One that is elsewhere can be opened by its path. */
export async function findTraces(project: Project): Promise<TraceFileInfo[]> {
  const { glob } = await import("tinyglobby");
  const options = { cwd: project.root, ignore: ["**/node_modules/**"], deep: DEEPEST, followSymbolicLinks: false };
  const found: TraceFileInfo[] = [];
  for (const name of (await glob("**/*.{ndjson,jsonl}", options)).slice(0, MOST_LOOKED_AT)) {
    // A file that cannot be read is not offered. Opening it by its path says why.
    const info = await infoOf(project, name).catch(() => undefined);
    if (info) found.push(info);
  }
  return found.sort((a, b) => b.changedAt - a.changedAt);
}

async function infoOf(project: Project, name: string): Promise<TraceFileInfo | undefined> {
  const handle = await open(project.resolve(name));
  try {
    const { buffer } = await handle.read(Buffer.alloc(HEADER_BYTES));
    const { size, mtimeMs } = await handle.stat();
    return buffer.includes(TRACE_FORMAT) ? { name, bytes: size, changedAt: Math.round(mtimeMs) } : undefined;
  } finally {
    await handle.close();
  }
}

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { ROOT, startWorkbench } from "../support/cli.js";
import { isRunning } from "../support/processes.js";
import { scratch } from "../support/scratch.js";
import { eventually } from "../support/traced.js";
import type { Target } from "./commands.js";

const FIXTURE = join(ROOT, "test", "fixtures", "hostile-server.mjs");

/** Runs a script in a heap so small that to keep a flood is to crash. */
export function startBounded(line: string[], cwd: string, heapMb = 80, input?: string) {
  return startWorkbench(line, { cwd, input, program: [process.execPath, `--max-old-space-size=${heapMb}`] });
}

export function printedUrl({ seen }: ReturnType<typeof startWorkbench>): Promise<string> {
  return eventually(() => {
    const [url] = /http:\/\/127\S+\/mcp/.exec(seen.stdout) ?? [];
    if (!url) throw new Error(`No URL was printed. ${seen.stderr}`);
    return url;
  });
}

/** test/fixtures/hostile-server.mjs, with ways to ask what became of it. */
export async function hostileServer(fault: string, step: string, http?: "json" | "sse", hasView = false) {
  const notes = scratch({ pids: "", ...(hasView && { view: "" }) });
  const args = [FIXTURE, fault, step, notes.dir];
  const running = () => notes.read("pids").split("\n").filter(Boolean).map(Number).filter(isRunning);
  onTestFinished(() => void running().map((pid) => process.kill(pid, "SIGKILL")));
  const target: Target = http
    ? { url: await printedUrl(startBounded([...args, http], notes.dir, 1000)) }
    : { command: process.execPath, args };
  return {
    target,
    struck: () => eventually(() => expect(existsSync(notes.path("struck"))).toBe(true)),
    expectGone: () => (http ? undefined : eventually(() => expect(running(), "processes left").toEqual([]))),
  };
}

export function expectNoCrash(output: string): void {
  expect(
    output.match(
      /^\s+at .*(?:\.m?js|node:\S+):\d+:\d+\)?$|.*(?:heap out of memory|call stack size|fault in MCP Workbench).*/im,
    )?.[0],
  ).toBeUndefined();
}

export function expectNoDraft(folder: string): void {
  expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual([]);
}

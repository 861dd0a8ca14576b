import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Report } from "../../src/faces/library/index.js";
// @ts-expect-error The fixture is plain JavaScript.
import { serveHttp } from "../fixtures/model-server/http.mjs";
// @ts-expect-error The fixture is plain JavaScript.
import { serveSse } from "../fixtures/model-server/sse.mjs";
import { ROOT } from "./cli.js";

export interface ModelOptions {
  /** By default all. */
  revisions?: string[];
  faults?: string[];
  /** Adds tasks, skills and a tool with a form. */
  extensions?: boolean;
  /** Adds an MCP App. */
  apps?: boolean;
  /** A file that the tool `tripwire` writes to. */
  tripwire?: string;
  /** Over HTTP, the only token that is let in, and where the challenge says that the metadata is. */
  token?: string;
  metadataOrigin?: string;
}

export function modelOnStdio(options: ModelOptions = {}) {
  return {
    command: process.execPath,
    args: [join(ROOT, "test/fixtures/model-server/stdio.mjs"), JSON.stringify(options)],
  };
}

/** It is stopped when the test ends. */
export async function modelOnHttp(
  options: ModelOptions = {},
): Promise<{ url: string; requests: { path: string; headers: Record<string, string> }[]; close(): void }> {
  const server = await serveHttp(options);
  onTestFinished(() => void server.close());
  return server;
}

export async function modelOnSse(options: ModelOptions = {}): Promise<string> {
  const { url, close } = await serveSse(options);
  onTestFinished(() => void close());
  return url;
}

/** The rules that have an error or a warning, sorted. */
export function brokenRules({ findings }: Report): string[] {
  return [...new Set(findings.flatMap(({ rule, level }) => (level === "note" ? [] : rule)))].sort();
}

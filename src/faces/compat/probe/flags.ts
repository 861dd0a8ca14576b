import type { JsonObject } from "../../../base/json/value.js";
import type { Suite } from "../../../engines/suite/model.js";
import type { RunOptions } from "../../../engines/suite/run/options.js";
import { isRevision } from "../../../wire/protocol/revisions.js";
import type { Shell } from "../program.js";

export interface ConnectFlags {
  timeoutMs: number;
  protocolVersion: string;
}

export interface ReportFlags extends ConnectFlags {
  format: "human" | "json";
  report?: string;
  junit?: string;
  sarif?: string;
  traceFile?: string;
  clientReplyFile?: string;
}

export interface ServerFlags {
  command: string;
  serverArg?: string[];
  cwd?: string;
}

export function serverOf({ command, serverArg = [], cwd }: ServerFlags): JsonObject & { command: string } {
  return { command, args: serverArg, cwd };
}

export function runOptionsOf({ timeoutMs }: ConnectFlags, { redactor, signal }: Shell): RunOptions {
  return { timeoutMs, maxTimeMs: timeoutMs, startupTimeoutMs: timeoutMs, redactor, signal, onlyAsked: true };
}

/** Any text may be offered as a revision, to see what the server makes of it. */
export function offering(suite: Suite, { protocolVersion }: ConnectFlags): Suite {
  return isRevision(protocolVersion)
    ? { ...suite, client: { ...suite.client, protocolVersion: [protocolVersion] } }
    : { ...suite, connect: { ...suite.connect, offeredRevision: protocolVersion } };
}

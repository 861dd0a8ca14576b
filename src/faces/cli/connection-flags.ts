import type { Limits } from "../../base/util/limits.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { ProtocolChoice } from "../../services/client/negotiate.js";
import type { Context } from "./context.js";

export interface ConnectionFlags {
  protocolVersion?: ProtocolChoice;
  timeout?: number;
  maxTime?: number;
  startupTimeout?: number;
  limit?: Partial<Limits>;
  traceFile?: string;
  strict?: boolean;
}

export type CommonOptions = Pick<
  ConnectOptions,
  "timeoutMs" | "maxTimeMs" | "startupTimeoutMs" | "limits" | "redactor" | "signal" | "trace"
>;

/** Gives `work` the options that every connection takes, with the trace file open for as long as it runs. */
export async function withConnectionOptions<T>(
  { flags, files, output, messages, redactor, signal }: Context<Omit<ConnectionFlags, "protocolVersion">>,
  work: (options: CommonOptions) => Promise<T>,
): Promise<T> {
  const { traceFile: file } = flags;
  if (file !== undefined) files.claim(file, "trace");
  const trace = file === undefined ? undefined : new (await import("../../wire/trace/trace-file.js")).TraceFile(file);
  const { timeout: timeoutMs, maxTime: maxTimeMs, startupTimeout: startupTimeoutMs, limit: limits } = flags;
  try {
    return await work({ timeoutMs, maxTimeMs, startupTimeoutMs, limits, redactor, signal, trace });
  } finally {
    trace?.close();
    if (file !== undefined && trace && trace.file !== file) output.warn(messages.recording.displaced(file, trace.file));
  }
}

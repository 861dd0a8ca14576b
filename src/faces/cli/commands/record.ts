import { constants } from "node:os";
import { resolve } from "node:path";
import { Problem, usageProblem } from "../../../base/report/problem.js";
import type { Limits } from "../../../base/util/limits.js";
import { Recorder } from "../../../engines/recording/record/recorder.js";
import { proxyStdio } from "../../../engines/recording/record/stdio-proxy.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { launchOf } from "../../../wire/target/launch-of.js";
import {
  type HttpTarget,
  isHttpTarget,
  learnSecrets,
  type StdioTarget,
  urlFault,
} from "../../../wire/target/target.js";
import { TraceFile } from "../../../wire/trace/trace-file.js";
import { TrafficLog } from "../../../wire/trace/traffic-log.js";
import { divertSignals, stopped } from "../../terminal/lifetime.js";
import { type Context, EXIT, type ForwardedExit } from "../context.js";
import { type ServerFlags, targetOrDefault } from "../target-flags.js";

interface RecordFlags extends ServerFlags {
  output?: string;
  listen?: number;
  limit?: Partial<Limits>;
}

type RecordContext = Context<RecordFlags>;

export async function recordCommand(context: RecordContext): Promise<ForwardedExit> {
  const { flags, output, messages, redactor } = context;
  const target = await targetOrDefault(context);
  if (!target) throw usageProblem("No server was given.", "Put its command line after --, or use --url and --listen.");
  if (!flags.output) throw usageProblem("Say where the trace goes: --output FILE.");
  if (isHttpTarget(target) !== (flags.listen !== undefined)) {
    throw usageProblem("--url and --listen go together.", "The host connects to the port, and record to the URL.");
  }
  const fault = isHttpTarget(target) && urlFault(target.url);
  if (fault) throw usageProblem(fault);
  const wanted = resolve(flags.output);
  const trace = new TraceFile(wanted, {
    keepsExisting: true,
    onFailure: ({ message }) => output.warn(`${message} ${messages.recording.goesOn}`),
  });
  if (trace.file !== wanted) output.warn(messages.recording.numbered(wanted, trace.file), "note");
  const recorder = new Recorder(trace, redactor, flags.limit);
  const { file } = trace;
  try {
    if (isHttpTarget(target)) return await recordHttp(target, file, recorder, context);
    return await recordStdio(target, recorder);
  } catch (error) {
    // An unused file would force the next attempt's trace to take a numbered name.
    trace.discardIfUnused();
    throw error;
  } finally {
    trace.close();
    if (trace.file !== file) output.warn(messages.recording.displaced(file, trace.file));
  }
}

async function recordStdio(target: StdioTarget, recorder: Recorder): Promise<ForwardedExit> {
  const starting = proxyStdio(target, process, recorder);
  divertSignals((signal) => starting.then((proxy) => proxy.signal(signal)).catch(() => {}));
  const { code, signal } = await (await starting).ended;
  return signal ? { code: 128 + constants.signals[signal], signal } : { code: code ?? EXIT.failed };
}

async function recordHttp(
  target: HttpTarget,
  file: string,
  recorder: Recorder,
  { flags, output, messages, signal }: RecordContext,
): Promise<ForwardedExit> {
  const { proxyHttp } = await import("../../../engines/recording/record/http-proxy.js");
  const { useServer } = await import("../../../wire/transport/started/use-server.js");
  const { limits, redactor } = recorder;
  learnSecrets(redactor, target);
  const used = launchOf(target) && (await useServer(target, new TrafficLog(limits, redactor), { signal }));
  try {
    const proxy = await proxyHttp(target, flags.listen ?? 0, recorder, ({ message }) => output.warn(message));
    if (flags.json) output.json({ schemaVersion: 1, url: proxy.url, file });
    else output.print(printable(messages.recording.recordingAt(proxy.url, file)));
    await Promise.race([stopped(signal), ...(used ? [used.server.ended] : [])]);
    await proxy.close();
    if (used?.server.ending) throw new Problem(used.server.ending);
    return { code: EXIT.ok };
  } finally {
    await used?.release();
  }
}

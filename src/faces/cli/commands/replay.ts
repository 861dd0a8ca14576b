import { usageProblem } from "../../../base/report/problem.js";
import { DEFAULT_LIMITS, type Limits } from "../../../base/util/limits.js";
import { loadCalls } from "../../../engines/recording/load.js";
import type { ReplayContext } from "../../../engines/recording/replay/player.js";
import { Script } from "../../../engines/recording/replay/script.js";
import { replayOnStdio } from "../../../engines/recording/replay/stdio.js";
import { stopped } from "../../terminal/lifetime.js";
import { type Context, EXIT, type ForwardedExit } from "../context.js";

interface ReplayFlags {
  listen?: number;
  strict?: boolean;
  limit?: Partial<Limits>;
}

export async function replayCommand(context: Context<ReplayFlags>): Promise<ForwardedExit> {
  const { args, flags, output, messages, redactor, signal } = context;
  if (context.serverCommand) throw usageProblem("replay runs no server, so nothing goes after --.");
  const limits = { ...DEFAULT_LIMITS, ...flags.limit };
  const { calls, notes, masks } = await loadCalls(args[0] ?? "", { limits, signal });
  for (const note of notes) output.warn(note, "note");
  if (masks) output.warn(messages.recording.masks(masks), "note");
  let hasMissed = false;
  const onMiss = (message: string): void => {
    hasMissed = true;
    output.warn(message);
  };
  const replay: ReplayContext = { script: new Script(calls), redactor, onMiss };
  if (flags.listen === undefined) {
    await Promise.race([replayOnStdio(replay, process.stdin, process.stdout, limits), stopped(signal)]);
  } else {
    const { MCP_PATH, replayOnHttp } = await import("../../../engines/recording/replay/http.js");
    const listener = await replayOnHttp(replay, flags.listen, limits);
    const url = `${listener.origin}${MCP_PATH}`;
    if (flags.json) output.json({ schemaVersion: 1, url, requests: calls.length });
    else output.print(messages.recording.replayingAt(url, calls.length));
    await stopped(signal);
    await listener.close();
  }
  // A signal is the usual way to end a server, and must not hide the verdict.
  return { code: flags.strict && hasMissed ? EXIT.failed : EXIT.ok };
}

import { z } from "zod";
import type { CommonInput } from "../../../engines/check/context.js";
import { CHECKS, type InputOf } from "../../../engines/check/registry.js";
import { runCheck } from "../../../engines/check/run-check.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { checkWords, commandLine } from "../command-line.js";
import type { ChosenServer } from "../kernel/state.js";
import { eventsTo } from "../progress.js";
import { type Call, defineTool, RUNS_SERVER, type Tool } from "../tool.js";
import { digest, digestShape } from "./digest.js";
import { chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

// Each of these starts its own process, so it sees the code that is on disk and leaves the open server alone.

export const checkConformance = checkTool(
  "conformance",
  "check_conformance",
  "Check a fresh start of the server under test against the MCP specification, in each revision that it speaks.",
);

export const lintServer = checkTool(
  "lint",
  "lint_server",
  "Say which hosts will refuse or change the tools of the server under test, and what they cost in tokens. It calls none.",
);

export const fuzzServer = checkTool(
  "fuzz",
  "fuzz_server",
  "Call tools of a fresh start of the server under test with hundreds of generated arguments, and shrink those that break them.",
);

function checkTool(kind: "conformance" | "lint" | "fuzz", name: string, description: string) {
  return (workbench: Workbench): Tool =>
    defineTool({
      ...{ name, description, ...REVEALED, annotations: RUNS_SERVER, output: digestShape },
      input: z.strictObject({ ...inputShape(CHECKS[kind].options, "agent"), server: serverArgument }),
      async run({ server: given, ...options }, call) {
        const server = await chosenServer(workbench, given);
        const named = { serverName: server.name, serverWords: server.name ? ["--server", server.name] : undefined };
        const report = await checkFreshStart(workbench, kind, server, { ...options, ...named }, call);
        const command = await commandLine(checkWords(kind, { ...options, seed: report.seed }), server);
        return digest(workbench, { kind, report, subject: server.label, commands: [command] });
      },
    });
}

export function checkFreshStart<Kind extends keyof typeof CHECKS>(
  { environment: { config, redactor } }: Workbench,
  kind: Kind,
  { target }: ChosenServer,
  input: InputOf<Kind> & CommonInput,
  call: Call,
): ReturnType<typeof runCheck> {
  call.progress("Connecting");
  return runCheck(kind, { ...input, target, redactor, signal: call.signal, onEvent: eventsTo(call) }, { config });
}

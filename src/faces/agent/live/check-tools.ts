import { z } from "zod";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { commandLine, flag } from "../command-line.js";
import { eventsTo } from "../progress.js";
import { timeoutShape } from "../targets.js";
import { defineTool, RUNS_SERVER, type Tool } from "../tool.js";
import { digest, digestShape } from "./digest.js";
import { chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

// Each of these starts a process of its own, so it sees the code as it is on disk and leaves the open one alone.

const texts = z.array(z.string()).optional();
const filters = {
  only: texts.describe("Only these rule ids, areas or globs."),
  ignore: texts.describe("Not these rules."),
};
const CHECK = { ...REVEALED, annotations: RUNS_SERVER, output: digestShape };

export function checkConformance(workbench: Workbench): Tool {
  const { targets, environment } = workbench;
  return defineTool({
    name: "check_conformance",
    description:
      "Check a fresh start of the server under test against the MCP specification, in each revision that it speaks.",
    ...CHECK,
    input: z.strictObject({
      ...filters,
      allowTools: texts.describe("Names or globs of tools that may be called. By default none is."),
      protocolVersion: z.enum(PROTOCOL_CHOICES).optional().describe("Only this revision."),
      timeoutMs: timeoutShape,
      server: serverArgument,
    }),
    async run({ server: given, timeoutMs, ...chosen }, call) {
      const server = await chosenServer(workbench, given);
      const { defaults, toolArguments } = environment.config;
      const { only, ignore, protocolVersion, allowTools = defaults?.allowTools } = chosen;
      const { checkServer } = await import("../../../engines/conformance/check.js");
      call.progress("Connecting");
      const options = {
        ...targets.options(call, timeoutMs),
        ...chosen,
        allowTools,
        toolArguments,
        onEvent: eventsTo(call),
      };
      const report = await checkServer(server.target, options);
      const words = [
        ...["conformance", ...flag("--only", only), ...flag("--ignore", ignore), ...flag("--allow-tools", allowTools)],
        ...[...flag("--protocol-version", protocolVersion), ...flag("--timeout", timeoutMs)],
      ];
      return digest(workbench, {
        kind: "conformance",
        report,
        subject: server.label,
        commands: [await commandLine(words, server)],
      });
    },
  });
}

export function lintServer(workbench: Workbench): Tool {
  return defineTool({
    name: "lint_server",
    description:
      "Say which hosts will refuse or change the tools of the server under test, and what they cost in tokens. It calls none.",
    ...CHECK,
    input: z.strictObject({
      hosts: texts.describe("Such as claude, openai, codex, gemini, vscode, cursor, bedrock or all."),
      maxTokens: z.int().min(1).optional().describe("Fail if the tools cost more."),
      ...filters,
      server: serverArgument,
    }),
    async run({ server: given, ...chosen }, call) {
      const server = await chosenServer(workbench, given);
      const engine = await import("../../../engines/lint/lint.js");
      call.progress("Connecting");
      const report = await engine.lintServer(server.target, {
        ...workbench.targets.options(call),
        ...chosen,
        serverName: server.name,
      });
      const { hosts, maxTokens, only, ignore } = chosen;
      const words = [
        "lint",
        ...flag("--hosts", hosts),
        ...flag("--max-tokens", maxTokens),
        ...flag("--only", only),
        ...flag("--ignore", ignore),
      ];
      return digest(workbench, {
        kind: "lint",
        report,
        subject: server.label,
        commands: [await commandLine(words, server)],
      });
    },
  });
}

export function fuzzServer(workbench: Workbench): Tool {
  const { targets, environment } = workbench;
  return defineTool({
    name: "fuzz_server",
    description:
      "Call tools of a fresh start of the server under test with hundreds of generated arguments, and shrink those that break them.",
    ...CHECK,
    input: z.strictObject({
      allowTools: texts.describe("Names or globs of the tools to call. Name only those that can do no harm."),
      calls: z.int().min(1).optional().describe("Generated calls for each tool."),
      timeBudgetMs: z.int().min(1).optional().describe("For each tool. By default 30000."),
      timeoutMs: z.int().min(1).optional().describe("The silence that is looked into. By default 1000."),
      seed: z.string().optional().describe("Makes the calls of an earlier run again."),
      server: serverArgument,
    }),
    async run({ server: given, timeoutMs, ...chosen }, call) {
      const server = await chosenServer(workbench, given);
      const { defaults, toolArguments } = environment.config;
      const { calls, timeBudgetMs, allowTools = defaults?.allowTools } = chosen;
      const engine = await import("../../../engines/fuzz/fuzz.js");
      call.progress("Connecting");
      const report = await engine.fuzzServer(server.target, {
        ...targets.options(call, timeoutMs),
        ...{ ...chosen, allowTools, toolArguments },
        serverWords: server.name === undefined ? undefined : ["--server", server.name],
        onEvent: eventsTo(call),
      });
      const words = [
        ...["fuzz", ...flag("--allow-tools", allowTools), ...flag("--seed", report.seed), ...flag("--calls", calls)],
        ...[...flag("--time-budget", timeBudgetMs), ...flag("--timeout", timeoutMs)],
      ];
      return digest(workbench, {
        kind: "fuzz",
        report,
        subject: server.label,
        commands: [await commandLine(words, server)],
      });
    },
  });
}

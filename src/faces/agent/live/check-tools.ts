import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import type { JsonObject } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { CommonInput } from "../../../engines/check/context.js";
import { CHECKS, type InputOf } from "../../../engines/check/registry.js";
import { runCheck } from "../../../engines/check/run-check.js";
import type { Contract } from "../../../engines/contract/contract.js";
import { configFor } from "../../../services/config/config.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { checkWords, commandLine } from "../command-line.js";
import type { ChosenServer } from "../kernel/state.js";
import { eventsTo } from "../progress.js";
import { pluginAssertions } from "../testing/run-suite.js";
import { ArgumentsProblem, type Call, defineTool, RUNS_SERVER, type Tool } from "../tool.js";
import { digest, digestShape } from "./digest.js";
import { chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

// Each of these starts its own process, so it sees the code that is on disk and leaves the open server alone.

const CHECK = { ...REVEALED, annotations: RUNS_SERVER, output: digestShape };
const BEFORE = "before.json";

/** Listed from the start, since in a project it needs no selection. */
export function checkServer(workbench: Workbench): Tool {
  const description =
    "Say what to fix in a server. It runs conformance and lint on a fresh start, the project's suites and contract diff, and a short fuzz of allowTools.";
  return { ...checkTool("check", "check_server", description)(workbench), needs: undefined };
}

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

function checkTool(kind: "check" | "conformance" | "lint" | "fuzz", name: string, description: string) {
  return (workbench: Workbench): Tool =>
    defineTool({
      ...{ name, description, ...CHECK },
      input: z.strictObject({ ...inputShape(CHECKS[kind].options, "agent"), server: serverArgument }),
      async run({ server: given, ...options }, call) {
        const server = await chosenServer(workbench, given);
        const serverWords = server.name ? ["--server", server.name] : undefined;
        const suiteInput = kind === "check" ? { assertions: await pluginAssertions(workbench.environment) } : undefined;
        const input = { ...options, serverName: server.name, serverWords, suiteInput };
        const report = await checkFreshStart(workbench, kind, server, input, call);
        const command = await commandLine(checkWords(kind, { ...options, seed: report.seed }), server);
        return digest(workbench, { kind, report, subject: server.label, commands: [command] });
      },
    });
}

export function checkView(workbench: Workbench): Tool {
  return defineTool({
    name: "check_view",
    description:
      "Call a tool of a fresh start of the server under test, render its MCP Apps view in a browser, and return a screenshot and the view's faults.",
    ...CHECK,
    input: z.strictObject({
      tool: z.string(),
      args: z.record(z.string(), z.unknown()).optional().describe("The tool's arguments."),
      ...inputShape(CHECKS.app.options, "agent"),
      server: serverArgument,
    }),
    async run({ tool, args = {}, server: given, ...options }, call) {
      const server = await chosenServer(workbench, given);
      const report = await checkFreshStart(
        workbench,
        "app",
        server,
        { ...options, tool, args: args as JsonObject },
        call,
      );
      const shownArgs = stringifyJson(workbench.environment.redactor.json(args as JsonObject));
      const commands = [await commandLine(checkWords("app", options, tool, shownArgs), server)];
      const png = report.tests.find(({ screenshot }) => screenshot)?.screenshot;
      return { ...digest(workbench, { kind: "app", report, subject: server.label, commands }), png };
    },
  });
}

function checkFreshStart<Kind extends keyof typeof CHECKS>(
  { environment: { config, redactor } }: Workbench,
  kind: Kind,
  { target, name }: ChosenServer,
  input: InputOf<Kind> & CommonInput,
  call: Call,
): ReturnType<typeof runCheck> {
  call.progress("Connecting");
  return runCheck(
    kind,
    { ...input, target, redactor, signal: call.signal, onEvent: eventsTo(call) },
    { config: configFor(config, name) },
  );
}

export function diffServer(workbench: Workbench): Tool {
  return defineTool({
    name: "diff_server",
    description:
      "Show what your edits break for the server's callers: a fresh start against its first start here, or against a snapshot.",
    ...CHECK,
    input: z.strictObject({
      snapshot: z.string().optional().describe("A file from mcp-workbench snapshot."),
      ...inputShape(CHECKS.diff.options, "agent"),
      server: serverArgument,
    }),
    async run({ snapshot, server: given, ...options }, call) {
      const server = await chosenServer(workbench, given);
      const before = await oldContract(workbench, server, snapshot, options.base);
      const names = { before: snapshot ?? BEFORE, after: server.label };
      const report = await checkFreshStart(workbench, "diff", server, { ...options, before, names }, call);
      const commands = [await commandLine(checkWords("diff", options, names.before), server)];
      if (snapshot === undefined)
        commands.unshift(`${await commandLine(["snapshot", "-o", BEFORE], server)}  # on the code before the edits`);
      return digest(workbench, { kind: "diff", report, subject: server.label, commands });
    },
  });
}

async function oldContract(
  { targets, servers }: Workbench,
  server: ChosenServer,
  snapshot?: string,
  base?: string,
): Promise<Contract | string> {
  if (base !== undefined && snapshot === undefined) throw new ArgumentsProblem("base goes with snapshot.");
  if (base !== undefined && targets.isConfined) throw targets.refusal("base was refused, since it would start git");
  if (snapshot !== undefined) {
    if (base === undefined) targets.checkFile(snapshot);
    return snapshot;
  }
  const { parseContract } = await import("../../../engines/contract/read.js");
  const initialContract = servers.find(server)?.initialContract;
  if (initialContract) return parseContract(stringifyJson(initialContract), "the first start");
  throw usageProblem(
    "There is nothing to compare with: this server has not yet started here and listed all that it offers. Give a snapshot, or call restart_server before you edit.",
  );
}

import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import { usageProblem } from "../../../base/report/problem.js";
import { CHECKS } from "../../../engines/check/registry.js";
import type { Contract } from "../../../engines/contract/contract.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { checkWords, commandLine } from "../command-line.js";
import type { ChosenServer } from "../kernel/state.js";
import { ArgumentsProblem, defineTool, RUNS_SERVER, type Tool } from "../tool.js";
import { checkFreshStart } from "./check-tools.js";
import { digest, digestShape } from "./digest.js";
import { chosenServer, REVEALED, serverArgument, type Workbench } from "./workbench.js";

const BEFORE = "before.json";

export function diffServer(workbench: Workbench): Tool {
  return defineTool({
    name: "diff_server",
    description:
      "Show what your edits break for the server's callers: a fresh start against its first start here, or against a snapshot.",
    ...REVEALED,
    annotations: RUNS_SERVER,
    input: z.strictObject({
      snapshot: z.string().optional().describe("A file from mcp-workbench snapshot."),
      ...inputShape(CHECKS.diff.options, "agent"),
      server: serverArgument,
    }),
    output: digestShape,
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

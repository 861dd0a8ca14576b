import { z } from "zod";
import { stringifyJson } from "../../../base/json/codec.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Contract } from "../../../engines/contract/contract.js";
import { commandLine, flag } from "../command-line.js";
import type { ChosenServer } from "../kernel/state.js";
import { ArgumentsProblem, defineTool, RUNS_SERVER, type Tool } from "../tool.js";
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
      base: z.string().min(1).optional().describe("A git revision at which to read that file."),
      server: serverArgument,
    }),
    output: digestShape,
    async run({ snapshot, base, server: given }, call) {
      const server = await chosenServer(workbench, given);
      const before = await oldContract(workbench, server, snapshot, base);
      const [{ takeContract }, { diffContracts }] = await Promise.all([
        import("../../../engines/contract/take.js"),
        import("../../../engines/diff/diff.js"),
      ]);
      call.progress("Connecting");
      const options = workbench.targets.options(call);
      const after = await takeContract(server.target, { ...options, findsRevisions: before.revisions !== undefined });
      const report = diffContracts(before, after, {
        ...options,
        names: { before: snapshot ?? BEFORE, after: server.label },
      });
      const commands = [await commandLine(["diff", snapshot ?? BEFORE, ...flag("--base", base)], server)];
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
): Promise<Contract> {
  const { parseContract, readContract } = await import("../../../engines/contract/read.js");
  if (snapshot !== undefined && base !== undefined) {
    if (targets.isConfined) throw targets.refusal("base was refused, since it would start git");
    return (await import("../../../engines/diff/git.js")).readContractAt(base, snapshot);
  }
  if (base !== undefined) throw new ArgumentsProblem("base goes with snapshot.");
  if (snapshot !== undefined) {
    targets.checkFile(snapshot);
    return readContract(snapshot);
  }
  const initialContract = servers.find(server)?.initialContract;
  if (initialContract) return parseContract(stringifyJson(initialContract), "the first start");
  throw usageProblem(
    "There is nothing to compare with: this server has not yet started here and listed all that it offers. Give a snapshot, or call restart_server before you edit.",
  );
}

import type { Level } from "../../../base/report/finding.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Contract } from "../../../engines/contract/contract.js";
import { readUnsorted } from "../../../engines/contract/read.js";
import { diffContracts } from "../../../engines/diff/diff.js";
import { isHttpTarget, type Target } from "../../../wire/target/target.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import type { Context, Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { type ReportFlags, Reporting } from "../reporting.js";
import { type ServerFlags, targetFrom } from "../target-flags.js";

type DiffFlags = ServerFlags & ConnectionFlags & ReportFlags & { base?: string; failOn?: Level | "never" };

export async function diffCommand(context: Context<DiffFlags>): Promise<Exit> {
  const { args, flags, redactor } = context;
  const [oldFile = "", newFile] = args;
  const reporting = new Reporting(context, await pluginsFor(context, flags.plugin));
  const target = await targetFrom(context);
  if (target && newFile !== undefined)
    throw usageProblem(`The new contract is given twice: by ${newFile} and by a server.`);
  if (flags.base === "") throw usageProblem("--base names no git revision.");
  if (!target && newFile === undefined && flags.base === undefined) {
    throw usageProblem(
      `There is nothing to compare ${oldFile} with.`,
      "Name a second snapshot, a server (as in -- node server.js) or a git revision (as in --base main).",
    );
  }
  const before =
    flags.base === undefined
      ? readUnsorted(oldFile)
      : (await import("../../../engines/diff/git.js")).readContractAt(flags.base, oldFile);
  const file = newFile ?? oldFile;
  const after = target ? await liveContract(target, before, context) : readUnsorted(file);
  const names = {
    before: flags.base === undefined ? oldFile : `${flags.base}:${oldFile}`,
    after: target ? (isHttpTarget(target) ? target.url : [target.command, ...(target.args ?? [])].join(" ")) : file,
  };
  const failOn = flags.failOn ?? (flags.strict ? "warning" : "error");
  return reporting.finish(diffContracts(before, after, { failOn, names, file, limits: flags.limit, redactor }), file);
}

async function liveContract(target: Target, before: Contract, context: Context<DiffFlags>): Promise<Contract> {
  const { takeContract } = await import("../../../engines/contract/take.js");
  return withConnectionOptions(context, (options) =>
    takeContract(target, {
      ...options,
      protocolVersion: context.flags.protocolVersion,
      // Each revision costs a connection, which is wasted if there is nothing to compare it with.
      findsRevisions: before.protocolVersion === undefined ? false : undefined,
      onFindings: (findings) => context.output.findings(findings),
    }),
  );
}

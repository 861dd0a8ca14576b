import { type Finding, failsStrict } from "../../../base/report/finding.js";
import { stored } from "../../../base/secrets/boundary.js";
import { takeContract } from "../../../engines/contract/take.js";
import { renderJson } from "../../../services/reporters/json.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { type SieveFlags, sieveFor } from "../sieve.js";
import { requireTarget, type ServerFlags, serverNameOf } from "../target-flags.js";

export async function snapshotCommand(
  context: Context<ServerFlags & ConnectionFlags & SieveFlags & { output?: string; plainHost?: boolean }>,
): Promise<Exit> {
  const { flags, output, messages, redactor } = context;
  const target = await requireTarget(context);
  const { server, contract: projectContract } = context.config;
  // The project's contract is that of its own server, and --json asks for an answer on stdout.
  const isOwn = !flags.json && (server === undefined || server === serverNameOf(context));
  const file = flags.output === "-" ? undefined : (flags.output ?? (isOwn ? projectContract : undefined));
  const write = file === undefined ? undefined : context.files.claim(file, "contract");
  const sieve = await sieveFor(context);
  let findings: Finding[] = [];
  const onFindings = (found: Finding[]): void => {
    findings = sieve(found);
    output.findings(findings);
  };
  const served = await withConnectionOptions(context, (options) =>
    takeContract(target, {
      ...options,
      protocolVersion: flags.protocolVersion,
      plainHost: flags.plainHost,
      onFindings,
    }),
  );
  const contract = stored(served, redactor, "contract");
  write?.(renderJson(contract));
  if (file === undefined || flags.json) output.json(contract);
  else output.remark(messages.common.wrote(file));
  return flags.strict && failsStrict(findings) ? EXIT.failed : EXIT.ok;
}

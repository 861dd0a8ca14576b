import { printable } from "../../../services/reporters/common/printable.js";
import { type CheckFlags, checkCommand } from "../check-command.js";
import type { Context, Exit } from "../context.js";
import { givenArguments } from "../given-arguments.js";
import { fixturesFrom, type HostFlags } from "../host-flags.js";
import { requireTarget } from "../target-flags.js";

type AppFlags = CheckFlags & HostFlags & { arguments?: string; screenshot?: string };

export async function appCommand(context: Context<AppFlags>): Promise<Exit> {
  const { flags, output, messages } = context;
  const [tool = "", ...words] = context.args;
  const { report, exit } = await checkCommand("app", context, async () => ({
    tool,
    ...(await givenArguments(words, context)),
    target: await requireTarget(context),
    fixtures: fixturesFrom(flags),
    onWarning: (message) => output.warn(message),
  }));
  if (flags.screenshot === undefined) return exit;
  if (!report.tests.some(({ screenshot }) => screenshot))
    output.warn(messages.app.noScreenshot(flags.screenshot), "note");
  else if (!output.isJson) output.remark(printable(messages.common.wrote(flags.screenshot)));
  return exit;
}

import { failsStrict } from "../../../base/report/finding.js";
import { usageProblem } from "../../../base/report/problem.js";
import { masked } from "../../../base/secrets/boundary.js";
import { shellLine } from "../../../base/text/shell.js";
import {
  type Category,
  type Generated,
  type GenerateOptions,
  generateSuite,
} from "../../../engines/suite/generate/generate.js";
import { starterSuite } from "../../../engines/suite/generate/starter.js";
import { printable } from "../../../services/reporters/common/printable.js";
import type { Target } from "../../../wire/target/target.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { refuseWithTrace } from "../from-trace.js";
import {
  adjustTarget,
  plainNameOf,
  requireTarget,
  type ServerFlags,
  targetFrom,
  targetOrDefault,
} from "../target-flags.js";
import { initProject, type ProjectFlags } from "./init-project.js";

interface WriteFlags extends ServerFlags {
  output?: string;
  overwrite?: boolean;
  stdout?: boolean;
}

interface GenerateFlags
  extends WriteFlags,
    ConnectionFlags,
    Pick<GenerateOptions, "depth" | "allowSideEffects" | "allowTools"> {
  from?: string;
  include?: Category[];
  exclude?: Category[];
}

const TIMEOUT_MS = 10_000;
const CATEGORIES: Category[] = ["tools", "resources", "prompts"];

export async function generateCommand(context: Context<GenerateFlags>): Promise<Exit> {
  const { flags, output, messages } = context;
  const { output: file, from } = flags;
  if (file === undefined && !flags.stdout && !flags.json)
    throw usageProblem("Say where the suite goes: -o FILE, --stdout, or both.");
  const write = file === undefined ? undefined : context.files.claim(file, { overwrite: flags.overwrite });
  const categories = CATEGORIES.filter(
    (each) => (flags.include?.includes(each) ?? true) && !flags.exclude?.includes(each),
  );
  if (categories.length === 0) throw usageProblem("--include and --exclude leave nothing to generate.");
  const generated = await (from === undefined ? fromServer(categories, context) : fromTrace(from, categories, context));
  write?.(generated.yaml);
  if (flags.json) {
    output.json({ schemaVersion: 1, file, ...generated, notes: masked(generated.notes, context.redactor) });
  } else {
    if (flags.stdout) output.write(generated.yaml);
    for (const note of generated.notes) output.warn(note, "note");
    output.findings(generated.findings);
    if (file !== undefined) announce(messages.suite.generated(file, generated.tests, generated.skipped), file, context);
  }
  return generated.incomplete || (flags.strict && failsStrict(generated.findings)) ? EXIT.failed : EXIT.ok;
}

async function fromServer(categories: Category[], context: Context<GenerateFlags>): Promise<Generated> {
  const { flags, output, messages } = context;
  const { output: file, protocolVersion, depth, allowSideEffects, allowTools } = flags;
  if (allowSideEffects && depth !== "deep") output.warn(messages.suite.needsDeep);
  const target = await requireTarget(context);
  const own = {
    protocolVersion,
    categories,
    depth,
    allowSideEffects,
    allowTools,
    file,
    serverName: plainNameOf(context),
  };
  return withConnectionOptions(context, (common) =>
    generateSuite(target, { ...common, ...own, timeoutMs: common.timeoutMs ?? TIMEOUT_MS }),
  );
}

async function fromTrace(trace: string, categories: Category[], context: Context<GenerateFlags>): Promise<Generated> {
  const { flags, redactor, signal } = context;
  const { output: file, allowTools, limit: limits, depth, allowSideEffects, traceFile } = flags;
  refuseWithTrace({ "--depth": depth, "--allow-side-effects": allowSideEffects, "--trace-file": traceFile });
  const given = await targetFrom(context);
  const { suiteFromTrace } = await import("../../../engines/recording/suite/from-trace.js");
  const chooseTarget = (recorded: Target): Target => given ?? adjustTarget(recorded, context);
  return suiteFromTrace(trace, {
    serverName: given && plainNameOf(context),
    categories,
    allowTools,
    chooseTarget,
    file,
    limits,
    redactor,
    signal,
  });
}

export async function initCommand(context: Context<ProjectFlags & { project?: boolean }>): Promise<Exit> {
  const { args, flags, output, messages } = context;
  if (flags.project) return initProject(context);
  if (flags.allowTools && !context.config.defaults?.allowTools)
    throw usageProblem("--allow-tools goes with --project.");
  const file = args[0] ?? flags.output ?? "mcp-workbench.yaml";
  const write = context.files.claim(file, { overwrite: flags.overwrite });
  const { yaml, notes } = starterSuite(await targetOrDefault(context), file, plainNameOf(context));
  write(yaml);
  for (const note of notes) output.warn(note, "note");
  if (flags.json) output.json({ schemaVersion: 1, file, notes });
  else announce(`${messages.common.wrote(file)}.`, file, context);
  return EXIT.ok;
}

function announce(news: string, file: string, { output, messages, flags }: Context<WriteFlags>): void {
  const text = printable(`${news}\n${messages.suite.runIt(shellLine(["mcp-workbench", "run", file]))}`);
  if (flags.stdout) output.remark(text);
  else output.print(text);
}

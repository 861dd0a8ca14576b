import { existsSync } from "node:fs";
import { usageProblem } from "../../../base/report/problem.js";
import { masked, stored } from "../../../base/secrets/boundary.js";
import { indent } from "../../../base/text/escape.js";
import { takeContract } from "../../../engines/contract/take.js";
import { generateSuite } from "../../../engines/suite/generate/generate.js";
import { PROJECT_FILES, projectConfig } from "../../../engines/suite/generate/project-config.js";
import { printable } from "../../../services/reporters/common/printable.js";
import { renderJson } from "../../../services/reporters/json.js";
import { holdingServer } from "../../../wire/transport/started/holds.js";
import { type ConnectionFlags, withConnectionOptions } from "../connection-flags.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { requireTarget, type ServerFlags } from "../target-flags.js";

export interface ProjectFlags extends ServerFlags, Pick<ConnectionFlags, "startupTimeout"> {
  output?: string;
  overwrite?: boolean;
  allowTools?: string[];
}

const CI_STEP = "- run: mcp-workbench check";

/** Writes the config, a first suite and the contract, or none of them. */
export async function initProject(context: Context<ProjectFlags>): Promise<Exit> {
  const { args, flags, config, files, output, messages, redactor } = context;
  if (args.length > 0 || flags.output !== undefined || flags.overwrite)
    throw usageProblem("--project names its own files, and replaces none.", "Leave out the file and --overwrite.");
  const names = [PROJECT_FILES.suite, PROJECT_FILES.contract, PROJECT_FILES.config];
  const existing = config.file ?? names.find((file) => existsSync(file));
  const refusal = "Move it away first, or add what is missing with generate and snapshot.";
  if (existing) throw usageProblem(`${existing} already exists, so nothing was written.`, refusal);
  const writers = names.map((file) => files.claim(file, { overwrite: false, refusal }));
  const target = await requireTarget(context);
  const { allowTools, server: serverName = "main" } = flags;
  const [suite, contract] = await withConnectionOptions(context, (options) =>
    holdingServer(
      target,
      async () =>
        [
          await generateSuite(target, {
            ...options,
            depth: "shallow",
            allowTools,
            serverName,
            file: PROJECT_FILES.suite,
          }),
          await takeContract(target, options),
        ] as const,
    ),
  );
  const own = projectConfig(target, serverName, allowTools);
  const contents = [suite.yaml, renderJson(stored(contract, redactor, "contract")), own.yaml];
  for (const [index, content] of contents.entries()) writers[index]?.(content);
  const notes = masked([...suite.notes, ...own.notes], redactor);
  if (flags.json) {
    output.json({ schemaVersion: 1, files: PROJECT_FILES, ciStep: CI_STEP, notes, findings: suite.findings });
    return EXIT.ok;
  }
  for (const note of notes) output.warn(note, "note");
  output.findings(suite.findings);
  const lines = [
    `${messages.common.wrote(PROJECT_FILES.config)}.`,
    messages.suite.generated(PROJECT_FILES.suite, suite.tests, suite.skipped),
    `${messages.common.wrote(PROJECT_FILES.contract)}.`,
    "",
    messages.suite.runIt("mcp-workbench check"),
    messages.suite.ciStep,
    "",
    indent(CI_STEP, "  "),
  ];
  output.print(printable(lines.join("\n")));
  return EXIT.ok;
}

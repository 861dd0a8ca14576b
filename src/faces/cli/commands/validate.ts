import { masked } from "../../../base/secrets/boundary.js";
import { findSuites } from "../../../engines/suite/find.js";
import { suiteJsonSchema } from "../../../engines/suite/format/yaml-suite.js";
import { forAll, loadSuite } from "../../../engines/suite/load.js";
import { outlineOf, unmetInputs } from "../../../engines/suite/outline.js";
import { configJsonSchema } from "../../../services/config/config-file.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { type Context, EXIT, type Exit } from "../context.js";
import { pluginsFor } from "../load-plugins.js";
import { suitePaths } from "./run.js";

export async function validateCommand(
  context: Context<{ schema?: boolean; configSchema?: boolean; plugin?: string[] }>,
): Promise<Exit> {
  const { flags, output, redactor, messages } = context;
  const { assertions } = await pluginsFor(context, flags.plugin);
  if (flags.schema || flags.configSchema) {
    output.json(flags.schema ? suiteJsonSchema({ assertions }) : configJsonSchema());
    return EXIT.ok;
  }
  const { server: defaultServer } = context.config;
  const suites = forAll(await findSuites(suitePaths(context)), (file) =>
    loadSuite(file, { assertions, defaultServer, redactor }),
  );
  const checked = suites.map((suite) => ({ suite, unmet: unmetInputs(suite, redactor, { defaultServer }) }));
  for (const { suite, unmet } of checked) {
    for (const { message, location } of unmet)
      output.warn(`${suite.file}:${location?.line ?? 1}: ${messages.suite.wouldNotRun} ${message}`);
  }
  output.findings(suites.flatMap(({ warnings = [] }) => warnings));
  if (flags.json) {
    const files = checked.map(({ suite, unmet }) => masked(outlineOf(suite, unmet), redactor));
    output.json({ schemaVersion: 1, valid: true, files });
    return EXIT.ok;
  }
  const { style } = output;
  for (const { file, tests } of suites) {
    output.print(`${style.green("✓")} ${printableLine(file, 300)}  ${style.dim(messages.suite.valid(tests.length))}`);
  }
  return EXIT.ok;
}

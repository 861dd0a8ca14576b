import { readText } from "../../../base/files/read-text.js";
import { masked } from "../../../base/secrets/boundary.js";
import { otherKindOf } from "../../../engines/suite/compat/recognise.js";
import { findSuites } from "../../../engines/suite/find.js";
import { suiteJsonSchema } from "../../../engines/suite/format/yaml-suite.js";
import { forAll, parseSuite } from "../../../engines/suite/load.js";
import type { Suite } from "../../../engines/suite/model.js";
import { outlineOf, unmetInputs } from "../../../engines/suite/outline.js";
import { validateOtherFile } from "../../../engines/validate/other-files.js";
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
  const loaded = await Promise.allSettled(
    (await findSuites(suitePaths(context))).map(async (file) => {
      // A pipe can be read only once.
      const text = readText(file);
      const kind = otherKindOf(text, file);
      return kind
        ? validateOtherFile(file, kind, redactor)
        : parseSuite(text, file, { assertions, defaultServer, redactor });
    }),
  );
  const valid = forAll(loaded, (outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
  const suites = valid.filter((each): each is Suite => !("kind" in each));
  const others = valid.filter((each) => "kind" in each).map((each) => masked(each, redactor));
  const checked = suites.map((suite) => ({ suite, unmet: unmetInputs(suite, redactor, { defaultServer }) }));
  for (const { suite, unmet } of checked) {
    for (const { message, location } of unmet)
      output.warn(`${suite.file}:${location?.line ?? 1}: ${messages.suite.wouldNotRun} ${message}`);
  }
  for (const { file, warnings } of others) {
    for (const { message, help, location } of warnings)
      output.warn([`${file}:${location?.line ?? 1}:`, message, help].filter(Boolean).join(" "));
  }
  output.findings(suites.flatMap(({ warnings = [] }) => warnings));
  if (flags.json) {
    const files = checked.map(({ suite, unmet }) => masked(outlineOf(suite, unmet), redactor));
    output.json({ schemaVersion: 1, valid: true, files: [...files, ...others] });
    return EXIT.ok;
  }
  const { style } = output;
  const print = (file: string, what: string): void =>
    output.print(`${style.green("✓")} ${printableLine(file, 300)}  ${style.dim(what)}`);
  for (const { file, tests } of suites) print(file, messages.suite.valid(tests.length));
  for (const { file, kind, host, servers = [] } of others)
    print(
      file,
      kind === "host-config" ? messages.suite.validConfig(servers.length, host) : messages.suite.validFile[kind],
    );
  return EXIT.ok;
}

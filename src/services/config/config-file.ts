import { readText } from "../../base/files/read-text.js";
import { Reading } from "../../base/files/shape/place.js";
import {
  anyObject,
  boolean,
  type Infer,
  integer,
  list,
  name,
  object,
  oneOf,
  oneOrMore,
  record,
  Shape,
} from "../../base/files/shape/shape.js";
import { templated } from "../../base/files/shape/template.js";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { type JsonObject, objectAt } from "../../base/json/value.js";
import { Redactor } from "../../base/secrets/redact.js";
import { LANGUAGES } from "../../base/text/messages.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { serverShape } from "../../wire/target/server-shape.js";
import { learnServerSecrets } from "./written-secrets.js";

const limits = Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((limit) => [limit, integer(1).optional()]));

const percent = new Shape<number>({ type: "number", minimum: 0, maximum: 100 }, (value, at) =>
  typeof value === "number" && value >= 0 && value <= 100 ? value : at.fail("Expected a percentage, from 0 to 100."),
);

const defaults = object({
  timeout: integer(1).optional(),
  startupTimeout: integer(1).optional(),
  maxTime: integer(1).optional(),
  limit: object(limits).optional(),
  strict: boolean.optional(),
  plainHost: boolean.optional(),
  detailedExitCodes: boolean.optional(),
  lang: oneOf(LANGUAGES).optional(),
  allowTools: oneOrMore(name).optional(),
  snapshotsDir: name.optional(),
  concurrency: integer(1).optional(),
  workers: integer(1).optional(),
  coverage: boolean.optional(),
  minCoverage: percent.optional(),
  reporter: oneOrMore(name).optional(),
});

const configShape = object(
  {
    version: integer(1)
      .map((version, at) => (version === 1 ? version : at.fail(`Version ${version} needs a newer MCP Workbench.`)))
      .optional(),
    plugins: list(name).describe("Files or packages.").optional(),
    server: name
      .describe("The server to use when none is given: one of servers, or of a host's config file.")
      .optional(),
    servers: record(templated(serverShape)).describe("Servers by name.").optional(),
    suites: oneOrMore(name).describe("Files, folders or globs, for when none is given.").optional(),
    contract: name.describe("The contract that snapshot writes, and that diff and check compare with.").optional(),
    baseline: name.describe("The file of accepted findings.").optional(),
    ignore: oneOrMore(name).describe("Rule ids, areas or globs that no check reports.").optional(),
    toolArguments: record(anyObject).describe("For each tool, arguments that it is known to accept.").optional(),
    defaults: defaults.describe("Each is the default of the flag with the same name.").optional(),
  },
  (_, at) => at.holdsAnchors,
);

export type Config = Partial<Infer<typeof configShape>> & { file?: string };

/** For completion and checking in editors. */
export function configJsonSchema(): JsonObject {
  return { $schema: "http://json-schema.org/draft-07/schema#", title: "MCP Workbench config", ...configShape.schema };
}

export function readConfig(file: string): Config {
  const document = parseYaml(readText(file), file);
  const reading = new Reading(document);
  const config = configShape.read(document.value ?? {}, reading.at());
  if (reading.problems.length > 0) {
    // The file is read before the command's redactor exists.
    const redactor = new Redactor();
    for (const server of Object.values(objectAt(document.value, "servers") ?? {})) learnServerSecrets(server, redactor);
    reading.problems.splice(0, Infinity, ...redactor.data([...reading.problems]));
  }
  reading.finish();
  return { ...config, file };
}

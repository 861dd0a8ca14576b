import { Reading } from "../../../base/files/shape/place.js";
import {
  boolean,
  integer,
  list,
  name,
  object,
  oneOf,
  type Shape,
  text,
  variables,
} from "../../../base/files/shape/shape.js";
import { templated } from "../../../base/files/shape/template.js";
import type { Document } from "../../../base/files/yaml/yaml.js";
import { childrenOf, isObject, type Json, type JsonObject, listAt, valueAt } from "../../../base/json/value.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../../base/util/limits.js";
import { allowlist } from "../../../services/config/allowlist.js";
import type { CustomAssertion } from "../../../services/config/plugin-api.js";
import { learnServerSecrets, withoutPlaceholders } from "../../../services/config/written-secrets.js";
import { assertionShape } from "../assertions/index.js";
import { API_VERSION, type Suite } from "../model.js";
import { clientShape, fixturesShape } from "./client.js";
import { allowOnly, Linker } from "./link.js";
import { checkRoles, rolesShape, serverOrName, usesOwnServer } from "./roles.js";
import { type Draft, testShape } from "./test.js";

export interface ReadOptions {
  /** Assertion kinds besides the built-in ones. */
  assertions?: readonly CustomAssertion[];
  /** The caller supplies the server, so the file need not. */
  hasOwnServer?: boolean;
  /** The config's, for a suite that names none. */
  defaultServer?: string;
  /** Learns the secrets that are written in the file, since an error may quote their lines. */
  redactor?: Redactor;
}

const limits = object(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((key) => [key, integer(1).optional()])));

/** The one definition of the format. */
function suiteShape({ assertions }: ReadOptions): Shape<Suite> {
  const assertion = assertionShape(assertions);
  const steps = list(testShape(assertion, true));
  return object(
    {
      apiVersion: oneOf([API_VERSION]),
      name: text.optional(),
      description: text.optional(),
      server: templated(serverOrName)
        .describe("The server, or its name in workbench.config.yaml or a host's config.")
        .optional(),
      roles: rolesShape.optional(),
      client: clientShape.optional(),
      fixtures: templated(fixturesShape).optional(),
      vars: templated(variables).describe("Values for ${{ vars.x }}. --var replaces them.").optional(),
      session: oneOf(["per-suite", "per-test"])
        .describe("per-test gives each test a fresh server, and runs setup and teardown around each.")
        .optional(),
      allowTools: list(name).describe("Names or globs. A call of any other tool is skipped.").optional(),
      checkArguments: boolean.describe("Call a tool only if it is listed and the arguments fit its schema.").optional(),
      limits: limits.describe("As --limit, which outranks them.").optional(),
      redact: templated(list(name)).describe("More values to mask in all output.").optional(),
      setup: steps.describe("Run first. If one fails, the tests are skipped.").optional(),
      tests: list(testShape(assertion, false)).constrain({ minItems: 1 }),
      teardown: steps.describe("Run last, also after failures and on Ctrl-C.").optional(),
    },
    (_, at) => at.holdsAnchors,
  ).map((keys, at): Suite => {
    const { server, roles, client = {}, fixtures, vars, redact: secrets, setup = [], tests, teardown = [] } = keys;
    if (tests.length === 0) at.child("tests").fail("There are no tests.");
    allowOnly(["env"], vars);
    allowOnly(["vars", "env"], server);
    for (const role of Object.values(roles ?? {})) allowOnly(["vars", "env"], role);
    allowOnly(["vars", "env"], fixtures);
    allowOnly(["vars", "env"], secrets);
    const linker = new Linker([setup, tests, teardown].flat(2));
    const link = (drafts: Draft[][]): Suite["tests"] =>
      drafts.flat().map((draft) => {
        draft.test.checksArguments ??= keys.checkArguments;
        return linker.link(draft);
      });
    const { file } = at.reading.document;
    const parts = { setup: link(setup), tests: link(tests), teardown: link(teardown) };
    checkRoles(roles, Object.values(parts).flat());
    const isServerPerTest = keys.session === "per-test";
    if (isServerPerTest) refuseNeedsOfTests(parts);
    const allowsTool = keys.allowTools && allowlist(keys.allowTools);
    return {
      file,
      server,
      roles,
      client,
      fixtures,
      vars,
      secrets,
      limits: keys.limits,
      isServerPerTest,
      allowsTool,
      ...parts,
    };
  });
}

function refuseNeedsOfTests({ tests, teardown }: Pick<Suite, "tests" | "teardown">): void {
  for (const { id, at, needs } of [...tests, ...teardown]) {
    const needed = needs.find((other) => other.at.steps[0] === "tests");
    const help = "Move what they share into setup, which runs on each server.";
    if (needed) at.fail(`"${id}" needs the test "${needed.id}", but each test has a server of its own.`, help, "key");
  }
}

/** Throws a Problem that lists every mistake in the file. */
export function readYamlSuite(document: Document, options: ReadOptions = {}): Suite {
  const { value } = document;
  const reading = new Reading(document);
  const root = reading.at();
  if (value === null) root.fail("The file is empty.", "mcp-workbench init writes a suite to start from.");
  reading.finish();
  if (options.redactor) learnWrittenSecrets(value, options.redactor);
  const suite = suiteShape(options).read(value, root);
  const isMisspelt = reading.problems.some(({ help }) => help?.includes('"server"?'));
  if (
    isObject(value) &&
    (value.server ?? null) === null &&
    !options.hasOwnServer &&
    !options.defaultServer &&
    !isMisspelt &&
    usesOwnServer(value)
  ) {
    root.fail(
      'The key "server" is missing.',
      'Describe the server there, give one on the command line, or set "server" in workbench.config.yaml.',
    );
  }
  reading.finish();
  return suite;
}

export function learnWrittenSecrets(suite: Json, redactor: Redactor): void {
  if (!isObject(suite)) return;
  learnServerSecrets(suite.server, redactor);
  learnServerSecrets(valueAt(suite, "server", "http"), redactor);
  for (const role of childrenOf(suite.roles)) learnServerSecrets(valueAt(role, "server") ?? role, redactor);
  for (const secret of listAt(withoutPlaceholders(suite.redact ?? null)))
    if (typeof secret === "string" || typeof secret === "number") redactor.addLiteral(String(secret));
  // The server is handled separately: headersFromEnv has secret-looking keys whose values are only names.
  redactor.addData(withoutPlaceholders({ ...suite, server: null, roles: null }));
}

/** For completion and checking in editors. */
export function suiteJsonSchema(options: ReadOptions = {}): JsonObject {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: `MCP Workbench suite (${API_VERSION})`,
    ...suiteShape(options).schema,
  };
}

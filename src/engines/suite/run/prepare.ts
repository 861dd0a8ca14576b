import { dirname, resolve } from "node:path";
import { spellingKey } from "../../../base/files/shape/placeholders.js";
import type { Scope } from "../../../base/files/shape/template.js";
import type { JsonObject } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { Fixtures } from "../../../services/client/fixtures.js";
import type { Credentials, ServerEntry } from "../../../wire/target/server-shape.js";
import type { Target } from "../../../wire/target/target.js";
import { forAll } from "../load.js";
import { hasPlaceholders, referencesOf, type Suite, type Test, templatesOf, withCase } from "../model.js";
import type { RunOptions } from "./options.js";
import { selectTests } from "./select.js";
import { nameTempDir } from "./temp-dir.js";

export interface Prepared {
  /** A target, or its name. Absent if all tests that run have roles with servers of their own. */
  server?: Target | string;
  /** Those that the run uses. */
  roles: Map<string, { server: Target | string } | { credentials: Credentials }>;
  /** Knows `vars`, `env` and `suite`. */
  scope: Scope;
  /** The folder to make for `suite.tempDir`, if the suite uses it. */
  tempDir?: string;
  selected: Set<Test>;
  fixtures: Fixtures;
}

/** Fills in all that needs no result, so that a missing variable stops the run before it has done anything. */
export function prepare(suite: Suite, options: RunOptions, ofRun: Redactor): Prepared {
  const redactor = ofRun.scope(suite.file);
  const env = { ...process.env };
  const usesFolder = referencesOf(suite).some(({ name, steps }) => name === "suite" && steps[0] !== "dir");
  const tempDir = usesFolder ? nameTempDir() : undefined;
  const own = { dir: dirname(resolve(suite.file)), tempDir };
  const outer: Scope = (name) => (name === "env" ? env : name === "suite" ? own : undefined);
  const written = suite.vars?.fill(outer) ?? {};
  const given = (typeof options.vars === "function" ? options.vars(written) : options.vars) ?? {};
  const vars = { ...written, ...given };
  for (const name of Object.keys(given))
    if (given[name] !== written[name]) Reflect.deleteProperty(vars, spellingKey(name));
  redactor.addData(vars);
  const scope: Scope = (name) => (name === "vars" ? vars : outer(name));
  for (const secret of suite.secrets?.fill(scope) ?? []) redactor.addLiteral(secret);
  const selected = selectTests(suite, options);
  const toRun = [...suite.setup, ...suite.tests.filter((test) => selected.has(test)), ...suite.teardown];
  forAll(toRun.filter(hasPlaceholders), (test) => test.skipReason || fillEarly(test, scope));
  const resolved = (entry: ServerEntry | Target | string): Target | string =>
    typeof entry === "function" ? entry(process.env, redactor) : entry;
  const used = new Set(toRun.flatMap(({ role, skipReason }) => (skipReason ? [] : [role])));
  const roles: Prepared["roles"] = new Map();
  forAll(
    Object.entries(suite.roles ?? {}).filter(([name]) => used.has(name)),
    ([name, template]) => {
      const role = template.fill(scope);
      roles.set(
        name,
        "server" in role ? { server: resolved(role.server) } : { credentials: role.credentials(process.env, redactor) },
      );
    },
  );
  const needsOwn = !suite.roles || used.has(undefined) || [...roles.values()].some((role) => "credentials" in role);
  const entry = needsOwn ? (options.target ?? suite.server?.fill(scope) ?? options.defaultServer) : undefined;
  if (needsOwn && entry === undefined) throw usageProblem(`${suite.file} names no server, and none was given.`);
  const fixtures = suite.fixtures?.fill(scope) ?? {};
  redactor.addData(fixtures as JsonObject);
  return {
    server: entry && resolved(entry),
    roles,
    scope,
    tempDir,
    selected,
    fixtures,
  };
}

function fillEarly(test: Test, outer: Scope): void {
  const isKnown = ({ name }: { name: string }): boolean => !test.inputs.has(name);
  if (test.case && !test.case.references.every(isKnown)) return;
  const scope = withCase(test, outer);
  for (const template of templatesOf(test)) {
    if (template.references.every(isKnown)) template.fill(scope);
    else template.check(scope, isKnown);
  }
}

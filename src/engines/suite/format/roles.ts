import { name, object, record, Shape } from "../../../base/files/shape/shape.js";
import { type Reference, type Template, templated } from "../../../base/files/shape/template.js";
import { isObject, type Json, valueAt } from "../../../base/json/value.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { credentialsShape, type ServerEntry, serverShape } from "../../../wire/target/server-shape.js";
import type { Role, Suite, Test } from "../model.js";

export const serverOrName = new Shape<ServerEntry | string>(
  { anyOf: [serverShape.schema, { type: "string" }] },
  (value, at) => (typeof value === "string" ? name.read(value, at) : serverShape.read(value, at)),
);

const ownServer = object({ server: serverOrName.describe("Another server, or its name.") });

// `anonymous:` with nothing after it is a role without credentials.
const role = new Shape<Role>({ anyOf: [credentialsShape.schema, ownServer.schema, { type: "null" }] }, (value, at) => {
  if (!isObject(value) || value.server === undefined) return { credentials: credentialsShape.read(value ?? {}, at) };
  const [other] = Object.keys(value).filter((key) => key !== "server");
  if (other === undefined) return ownServer.read(value, at);
  return at.child(other).fail('A role has either "server" or credentials.', `Move "${other}" into its server.`, "key");
});

export const rolesShape = record(templated(role)).describe(
  "By name, other credentials for the server, or other servers. A test chooses one with role.",
);

export const roleName = templated(name).describe("One of the suite's roles. It may come from the test's cases.");

/** A test's role is known before the run, so that it may depend only on what its case spells out. */
export function roleOf(role: Template<string> | undefined, values?: Template<unknown>): string | undefined {
  if (!role || role.references.length === 0) return role?.fill(() => undefined);
  const isWritten = ({ name, steps }: Reference): boolean =>
    name === "case" && typeof valueAt(values?.written, ...steps) === "string";
  if (role.references.every(isWritten)) return role.fill(() => values?.written);
  return (values ?? role).at.fail("A role is a name, or comes from a key that each case has, as in ${{ case.role }}.");
}

export function checkRoles(roles: Suite["roles"] = {}, tests: Test[]): void {
  for (const { role, at } of tests) {
    if (role === undefined || Object.hasOwn(roles, role)) continue;
    const help =
      didYouMean(role, Object.keys(roles), "The roles are") ?? 'Define it under "roles", at the top of the file.';
    at.child("role").fail(`There is no role "${role}".`, help);
  }
}

/** Whether a file, as it is written, has a test that runs on the suite's own server. */
export function usesOwnServer(value: Json): boolean {
  const roles = valueAt(value, "roles");
  if (!isObject(roles) || Object.values(roles).some((each) => valueAt(each, "server") === undefined)) return true;
  const lacksRole = (test: Json): boolean => (valueAt(test, "role") ?? null) === null;
  return ["setup", "tests", "teardown"].some((part) => [valueAt(value, part) ?? []].flat().some(lacksRole));
}

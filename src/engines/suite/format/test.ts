import {
  boolean,
  integer,
  list,
  name,
  object,
  oneOrMore,
  Shape,
  text,
  variables,
} from "../../../base/files/shape/shape.js";
import { type Template, templated } from "../../../base/files/shape/template.js";
import { isObject, type JsonObject, textAt, valueAt } from "../../../base/json/value.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { declares } from "../../../wire/protocol/methods.js";
import type { Check } from "../assertions/check.js";
import type { Test } from "../model.js";
import { snapshotNameFault } from "../snapshots.js";
import { actShape } from "./act.js";
import { fixturesShape } from "./client.js";
import { roleName, roleOf } from "./roles.js";

/** A test as written, before the names in it are tied to other tests. */
export interface Draft {
  test: Test;
  neededIds: string[];
}

export const CAPABILITIES = [
  "tools",
  "resources",
  "prompts",
  "completions",
  "logging",
  "tasks",
  "extensions",
  "experimental",
];
const FEATURES = ["tools.listChanged", "resources.listChanged", "resources.subscribe", "prompts.listChanged"];
// These watch all traffic on the connection, or its timing, so another test's would be taken for their own.
const SERIAL_KINDS = ["notification", "serverRequest", "cancelled", "duration", "followsRule"];
const RETRY_DELAY_MS = 100;
// Shared by the many tests that have none, and so never changed.
const NONE: never[] = [];
const NO_INPUTS = new Map<string, Test>();

// A misspelt capability would skip the test for ever.
const capability = name.map((path, at) => {
  const known = [...CAPABILITIES, ...FEATURES];
  if (known.includes(path) || /^(?:tasks|extensions|experimental)\../.test(path)) return path;
  return at.fail(`"${path}" is not a capability of a server.`, didYouMean(path, known));
});

const times = integer(0).describe("How many more attempts a failure gets.");
const retryInFull = object({ times, delay: integer(0).describe("Milliseconds between attempts.").optional() });
const retry = new Shape({ anyOf: [times.schema, retryInFull.schema] }, (value, at) => {
  const read = isObject(value) ? retryInFull.read(value, at) : { times: times.read(value, at), delay: undefined };
  return { times: read.times, delayMs: read.delay ?? RETRY_DELAY_MS };
});

/** `isStep` is for setup and teardown, where the id may be left out. One entry gives a test for each of its cases. */
export function testShape(assertion: Shape<Check>, isStep: boolean): Shape<Draft[]> {
  return object({
    id: isStep ? name.optional() : name.describe("Unique in the file."),
    description: text.optional(),
    tags: oneOrMore(name).optional(),
    role: roleName.optional(),
    skip: boolean.optional(),
    skipReason: text.describe("Shown when skip is true.").optional(),
    skipUnless: oneOrMore(capability)
      .describe("Skip unless the server declares these, as in resources.subscribe.")
      .optional(),
    needs: oneOrMore(name).describe("Ids of earlier tests that must have passed.").optional(),
    serial: boolean.describe("Under --concurrency, run alone, after all before it.").optional(),
    timeout: integer(1).describe("In milliseconds. Overrides --timeout.").optional(),
    retry: retry.optional(),
    checkArguments: boolean.describe("Overrides the suite's checkArguments.").optional(),
    cases: list(templated(variables)).describe("Run once for each. ${{ case.x }} gives its values.").optional(),
    fixtures: templated(fixturesShape).optional(),
    subscribe: templated(oneOrMore(name)).describe("URIs of resources to watch during the act.").optional(),
    act: templated(actShape),
    assert: list(templated(assertion)).optional(),
    storeAs: name.describe("Makes the result available to later tests as ${{ name }}.").optional(),
  }).map((keys, at) => {
    const { id = `${at.steps[0]}-${Number(at.steps[1]) + 1}`, act, assert: assertions = [], cases } = keys;
    const watchesAll = assertions.some((each) => SERIAL_KINDS.includes(kindOf(each)));
    const test: Test = {
      id,
      writtenId: id,
      at,
      description: keys.description,
      tags: keys.tags ?? NONE,
      role: cases ? undefined : roleOf(keys.role),
      skipReason: keys.skip ? keys.skipReason || "It is marked skip: true." : undefined,
      skipFor: keys.skipUnless && skipUnless(keys.skipUnless),
      act,
      assertions,
      fixtures: keys.fixtures,
      subscribe: keys.subscribe,
      storeAs: keys.storeAs,
      timeoutMs: keys.timeout,
      retry: keys.retry,
      checksArguments: keys.checkArguments,
      isSerial: Boolean(keys.serial || keys.fixtures || keys.subscribe || watchesAll),
      inputs: NO_INPUTS,
      needs: NONE,
      case: undefined,
    };
    checkTogether(test);
    const neededIds = keys.needs ?? NONE;
    if (!cases) return [{ test, neededIds }];
    if (cases.length === 0) at.child("cases").fail("There are no cases, so this test would never run.");
    if (keys.storeAs) at.child("storeAs").fail("A test with cases has several results, so it cannot store one.");
    return cases.map((values, index) => ({
      test: { ...test, id: `${id}[${caseName(values, index)}]`, role: roleOf(keys.role, values), case: values },
      neededIds,
    }));
  });
}

function skipUnless(paths: string[]): Test["skipFor"] {
  return (capabilities) => {
    const lacking = paths.find((path) => {
      // The name of an extension has dots of its own.
      const [first = "", ...rest] = path.split(".");
      const steps = (first === "extensions" || first === "experimental") && rest.length > 0 ? [rest.join(".")] : rest;
      return !declares(capabilities, first, ...steps);
    });
    return lacking && `The server does not declare the capability ${lacking}.`;
  };
}

function kindOf({ written }: Template<Check>): string {
  return textAt(written, "kind") ?? "";
}

function caseName({ written }: Template<JsonObject>, index: number): string {
  const name = valueAt(written, "name");
  return typeof name === "string" || typeof name === "number" ? String(name) : String(index + 1);
}

/** Mistakes that lie between keys, where each is fine by itself. */
function checkTogether({ id, act, assertions, subscribe, at }: Test): void {
  const cancels = valueAt(act.written, "cancelAfter") !== undefined;
  for (const assertion of assertions) {
    const kind = kindOf(assertion);
    if (kind === "connectionRefused" && !assertions.every((other) => [kind, "httpStatus"].includes(kindOf(other))))
      assertion.at.fail(
        "A refused connection has no answer for the other assertions.",
        "Only httpStatus can go with it.",
      );
    if (kind === "cancelled" && !cancels)
      assertion.at.fail("Nothing cancels this call.", 'Give the act "cancelAfter".');
    if (kind === "outputSchemaValid" && isObject(act.written) && act.written.method !== "tools/call") {
      assertion.at.fail("Only the result of a tools/call has an outputSchema.");
    }
    const nameFault = kind === "snapshot" && !valueAt(assertion.written, "name") && snapshotNameFault(id);
    if (nameFault) at.child("id").fail(nameFault, 'Give the snapshot a "name".');
    if (kind === "notification" && /updated$/i.test(textAt(assertion.written, "method") ?? "") && !subscribe) {
      assertion.at.fail("No update comes without a subscription.", 'List the URI under "subscribe" in this test.');
    }
  }
  if (cancels && !assertions.some((assertion) => kindOf(assertion) === "cancelled")) {
    act.at.child("cancelAfter").fail("Nothing checks this cancellation.", "Add an assertion of kind cancelled.");
  }
}

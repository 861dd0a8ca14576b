import type { Place } from "../../../../base/files/shape/place.js";
import { anyJson, integer, list, oneOf, record, type Shape, text } from "../../../../base/files/shape/shape.js";
import { literal } from "../../../../base/files/shape/template.js";
import type { Document } from "../../../../base/files/yaml/yaml.js";
import { valueAt } from "../../../../base/json/value.js";
import type { Finding } from "../../../../base/report/finding.js";
import { didYouMean } from "../../../../base/text/suggest.js";
import { VERSION } from "../../../../base/util/version.js";
import { declares } from "../../../../wire/protocol/methods.js";
import { headerFault, type Target, urlFault } from "../../../../wire/target/target.js";
import { CAPABILITIES } from "../../format/test.js";
import type { ReadOptions } from "../../format/yaml-suite.js";
import type { Suite, Test } from "../../model.js";
import { mapping, readWhole, warning } from "../json-suite.js";
import { scenarioTest, stepShape } from "./step.js";

const version = integer().map((number, at) =>
  [1, 2, 3].includes(number) ? number : at.fail(`The suite version ${number} is not supported.`, "It is 1, 2 or 3."),
);

const http = mapping({ url: text, headers: record(text).optional() }).map(({ url, headers = {} }, at): Target => {
  const refuse = (fault: string | undefined, place: Place): void => (fault ? place.fail(fault) : undefined);
  refuse(urlFault(url), at.child("url"));
  for (const header of Object.entries(headers)) refuse(headerFault(header), at.child("headers", header[0]));
  return { transport: "streamable-http", url, headers };
});

const server = mapping({
  command: text.optional(),
  args: list(text).optional(),
  cwd: text.optional(),
  env: record(text).optional(),
  http: http.optional(),
}).map(({ http, command = "", ...rest }, at): Target => {
  if (!http && command.trim() === "") at.fail('The server needs a "command", or else "http".', undefined, "key");
  return http ?? { transport: "stdio", command, ...rest };
});

function scenarioShape(warnings: Finding[], acceptsToolErrors?: boolean): Shape<Test> {
  const capability = text.map((name, at) => {
    const message = `"${name}" is not a capability in the specification, so this scenario may always be skipped.`;
    if (!CAPABILITIES.includes(name))
      warnings.push(warning("unknown-capability", at, message, didYouMean(name, CAPABILITIES)));
    return name;
  });
  return mapping({
    name: text,
    skip_unless_any_capability: list(capability).optional(),
    steps: list(stepShape(warnings)).optional(),
  }).map(({ name, skip_unless_any_capability: anyOf = [], steps = [] }, at): Test => {
    if (steps.length === 0)
      warnings.push(warning("no-steps", at, `"${name}" has no steps, so it checks only the handshake.`));
    const skipFor: Test["skipFor"] = (capabilities) =>
      anyOf.length === 0 || anyOf.some((key) => declares(capabilities, key))
        ? undefined
        : `The server does not declare the capability ${anyOf.join(" or ")}.`;
    return { ...scenarioTest(name, at.child("name"), steps, acceptsToolErrors), skipFor };
  });
}

/** Reads a suite of mcp-probe. Each scenario is one test. */
export function readProbeSuite(document: Document, options: ReadOptions & { acceptsToolErrors?: boolean }): Suite {
  const warnings: Finding[] = [];
  const shape = mapping({
    version,
    session: oneOf(["per_scenario", "per_suite"]).optional(),
    server: options.hasOwnServer ? anyJson.map(() => undefined).optional() : server,
    scenarios: list(scenarioShape(warnings, options.acceptsToolErrors)),
  }).map(({ session, server: target, scenarios }, at): Suite => {
    const isServerPerTest = session !== "per_suite";
    if (scenarios.length === 0)
      warnings.push(warning("nothing-to-run", at.child("scenarios"), "There are no scenarios, so nothing is tested."));
    return {
      file: document.file,
      server: target && literal(() => target, valueAt(document.value, "server") ?? null, at.child("server")),
      client: { protocolVersion: ["2024-11-05"], clientInfo: { name: "mcp-probe", version: VERSION } },
      connect: { acceptUnknownRevision: true },
      isServerPerTest,
      warnings,
      setup: [],
      // On one server, a scenario may count on what those before it did.
      tests: withUniqueIds(scenarios).map((test) => ({ ...test, isSerial: !isServerPerTest })),
      teardown: [],
    };
  });
  return readWhole(document, shape, options);
}

/** Names may repeat. `writtenId` keeps the name. */
function withUniqueIds(tests: Test[]): Test[] {
  const taken = new Set<string>();
  return tests.map((test) => {
    let { id } = test;
    for (let ordinal = 2; taken.has(id); ordinal++) id = `${test.id} #${ordinal}`;
    taken.add(id);
    return { ...test, id };
  });
}

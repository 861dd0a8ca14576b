import { dirname, resolve } from "node:path";
import type { Place } from "../../../../base/files/shape/place.js";
import {
  anyObject,
  type Infer,
  list,
  mismatch,
  name,
  oneOf,
  record,
  Shape,
  text,
} from "../../../../base/files/shape/shape.js";
import { literal } from "../../../../base/files/shape/template.js";
import type { Document } from "../../../../base/files/yaml/yaml.js";
import { isNumber, listAt, valueAt } from "../../../../base/json/value.js";
import type { Finding } from "../../../../base/report/finding.js";
import { closest } from "../../../../base/text/suggest.js";
import type { StdioTarget } from "../../../../wire/target/target.js";
import { hasSubset } from "../../assertions/equality.js";
import { notAllowed } from "../../call-check.js";
import type { ReadOptions } from "../../format/yaml-suite.js";
import type { Suite, Test } from "../../model.js";
import { attemptRequest } from "../../run/attempt.js";
import { assertion, mapping, plainTest, rawAct, readWhole, warning } from "../json-suite.js";
import { discovered, discoverTools } from "./discover.js";
import { CASE_OUTCOMES, hasOutcome } from "./outcome.js";

const MIB = 1024 * 1024;
const LONGEST_SECONDS = 30;

const DEFAULT_CASE_LIMITS = {
  initialization_timeout_seconds: 5,
  discovery_timeout_seconds: 5,
  default_timeout_seconds: 2,
  max_cases: 25,
  max_tool_pages: 20,
  max_tools: 500,
  max_output_bytes: 65_536,
  max_stderr_bytes: 16_384,
};

export type CaseLimits = typeof DEFAULT_CASE_LIMITS;

/** A message is checked whole before it is cut for the receipt, so this, and not max_output_bytes, ends the reading. */
const LARGEST_MESSAGE_BYTES = 16 * MIB;

function numberThat(fits: (number: number) => boolean, expected: string): Shape<number | undefined> {
  return new Shape<number>({ type: "number" }, (value, at) => {
    const number = isNumber(value) ? Number(String(value)) : Number.NaN;
    return fits(number) ? number : mismatch(at, expected, value);
  }).optional();
}

const seconds = numberThat(
  (number) => number > 0 && number <= LONGEST_SECONDS,
  `a number above 0 and at most ${LONGEST_SECONDS}`,
);

function upTo(most: number): Shape<number | undefined> {
  return numberThat(
    (number) => Number.isInteger(number) && number >= 1 && number <= most,
    `a whole number from 1 to ${most}`,
  );
}

const limitsShape = mapping({
  initialization_timeout_seconds: seconds,
  discovery_timeout_seconds: seconds,
  default_timeout_seconds: seconds,
  max_cases: upTo(100),
  max_tool_pages: upTo(100),
  max_tools: upTo(10_000),
  max_output_bytes: upTo(MIB),
  max_stderr_bytes: upTo(MIB),
}).map((given) => ({ ...DEFAULT_CASE_LIMITS, ...given }) as CaseLimits);

/** A config of mcp-breakbench: the suite to run, and what its receipt repeats or is bounded by. */
export interface BreakbenchConfig {
  suite: Suite;
  target: StdioTarget;
  limits: CaseLimits;
  secrets: string[];
  /** In the order of `suite.tests`. */
  cases: Case[];
}

const caseShape = mapping({
  id: name,
  tool: name,
  arguments: anyObject,
  timeout_seconds: seconds,
  expect_outcome: oneOf(CASE_OUTCOMES).optional(),
  expect_result: anyObject.optional(),
}).map((keys, at) => ({ ...keys, at }));

type Case = Infer<typeof caseShape>;

const configShape = mapping({
  server: mapping({ command: name, args: list(text).optional(), cwd: text.optional(), env: record(text).optional() }),
  allow_tools: list(name).optional(),
  cases: list(caseShape).optional(),
  limits: limitsShape.optional(),
  redaction: mapping({ extra_values: list(text).optional() }).optional(),
}).map((keys, at): BreakbenchConfig => {
  const { server, allow_tools: allowed = [], cases = [], limits = DEFAULT_CASE_LIMITS } = keys;
  const { file, value } = at.reading.document;
  checkCases(cases, limits, at.child("cases"));
  const cwd = server.cwd === undefined ? undefined : resolve(dirname(file), server.cwd);
  const target: StdioTarget = { transport: "stdio", ...server, cwd, minimalEnv: true };
  const secrets = keys.redaction?.extra_values?.filter(Boolean) ?? [];
  const suite: Suite = {
    file,
    server: literal(() => target, valueAt(value, "server") ?? null, at.child("server")),
    client: {},
    connect: { startupTimeoutMs: limits.initialization_timeout_seconds * 1000 },
    onConnected: (connection) => discoverTools(connection, limits.discovery_timeout_seconds * 1000),
    limits: { pages: limits.max_tool_pages, listItems: limits.max_tools, frameBytes: LARGEST_MESSAGE_BYTES },
    secrets: literal(secrets, [], at.child("redaction")),
    warnings: warningsOn(cases, allowed, at),
    setup: [],
    tests: cases.map((each) => testOf(each, allowed, limits)),
    teardown: [],
  };
  return { suite, target, limits, secrets, cases };
});

export function readBreakbenchConfig(document: Document, options: ReadOptions = {}): BreakbenchConfig {
  // Learn these before parsing, since an error may quote their line.
  for (const secret of listAt(document.value, "redaction", "extra_values"))
    if (typeof secret === "string") options.redactor?.addLiteral(secret);
  return readWhole(document, configShape, options);
}

function checkCases(cases: Case[], { max_cases: most }: CaseLimits, at: Place): void {
  if (cases.length > most)
    at.fail(`There are ${cases.length} cases, and limits.max_cases is ${most}.`, undefined, "key");
  for (const each of cases) {
    const first = cases.find(({ id }) => id === each.id) ?? each;
    if (first !== each)
      each.at.child("id").fail(`The id "${each.id}" is already used on line ${first.at.location.line}.`);
  }
}

function testOf(written: Case, allowed: string[], limits: CaseLimits): Test {
  const { id, tool, at, expect_outcome: outcome, expect_result: value } = written;
  const isAllowed = allowed.includes(tool);
  const expectsSkip = outcome === "SAFE_SKIP_NOT_ALLOWLISTED";
  if (!isAllowed && (value || (outcome && !expectsSkip)))
    at.child("tool").fail(`"${tool}" is not in allow_tools, so what this case expects would never be checked.`);
  if (isAllowed && expectsSkip) at.child("expect_outcome").fail(`"${tool}" is in allow_tools, so it would be called.`);
  if (value && Object.keys(value).length === 0) at.child("expect_result").fail("An empty object matches any result.");
  const equals = outcome ?? "PASS";
  const assertions = [
    assertion({ kind: "outcome", equals }, hasOutcome(equals), at.child(outcome ? "expect_outcome" : "id")),
  ];
  if (value)
    assertions.push(
      assertion({ kind: "subset", label: "expect_result", value }, hasSubset({}, value), at.child("expect_result")),
    );
  const act = rawAct("tools/call", { name: tool, arguments: written.arguments }, at);
  return {
    ...plainTest(id, { at: at.child("id"), act, assertions }),
    skipReason: isAllowed ? undefined : notAllowed(tool),
    timeoutMs: (written.timeout_seconds ?? limits.default_timeout_seconds) * 1000,
    isSerial: true,
    checksArguments: true,
    // The outcome assertion has a name for every way in which a call can end.
    attempt(test, context) {
      const tools = discovered.get(context.connection);
      return attemptRequest(test, context, { tools, judgesAnyFailure: true, acceptsToolErrors: true });
    },
  };
}

function warningsOn(cases: Case[], allowed: string[], at: Place): Finding[] {
  if (cases.length === 0)
    return [warning("nothing-to-run", at.child("cases"), "There are no cases, so no tool is called.")];
  const unused = allowed.filter((tool) => !cases.some((each) => each.tool === tool));
  const slips = cases.flatMap(({ tool, at }) => {
    const meant = allowed.includes(tool) ? undefined : closest(tool, unused);
    return meant
      ? warning("near-allowlist", at.child("tool"), `"${tool}" is skipped, as allow_tools has "${meant}".`)
      : [];
  });
  if (cases.some(({ tool }) => allowed.includes(tool))) return slips;
  const message = "No case names a tool in allow_tools, so no tool is called.";
  return [
    ...slips,
    warning("nothing-to-run", at.child("allow_tools"), message, "It takes exact names, not wildcards."),
  ];
}

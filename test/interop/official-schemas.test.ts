import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as typescript2 from "@modelcontextprotocol/core";
import * as typescript1 from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { describe, expect, type TestContext, test } from "vitest";
import { Findings } from "../../src/base/report/finding.js";
import { Redactor } from "../../src/base/secrets/redact.js";
import { DEFAULT_LIMITS } from "../../src/base/util/limits.js";
import { META } from "../../src/wire/protocol/messages.js";
import { REVISIONS, STATELESS } from "../../src/wire/protocol/revisions.js";
import { WireWatcher } from "../../src/wire/protocol/watch-wire.js";
import { TrafficLog } from "../../src/wire/trace/traffic-log.js";
import { ROOT } from "../support/cli.js";
import { need } from "../support/needs.js";
import { pythonServer } from "../support/python.js";

/** The official definition of each result, and the method that it answers. */
const RESULTS = {
  InitializeResult: "initialize",
  DiscoverResult: "server/discover",
  ListToolsResult: "tools/list",
  ListResourcesResult: "resources/list",
  ListResourceTemplatesResult: "resources/templates/list",
  ListPromptsResult: "prompts/list",
  CallToolResult: "tools/call",
  ReadResourceResult: "resources/read",
  GetPromptResult: "prompts/get",
  CompleteResult: "completion/complete",
  InputRequiredResult: "tools/call",
};

const NOTIFICATIONS = {
  LoggingMessageNotification: "notifications/message",
  ProgressNotification: "notifications/progress",
  SubscriptionsAcknowledgedNotification: "notifications/subscriptions/acknowledged",
};

/** What the text demands beyond the schema. These findings may come for a message that the schema accepts. */
const BEYOND_THE_SCHEMA = [
  /^tools\/(?:name-format|name-unique|schemas-valid|structured-also-text) /,
  /^discover\/server-info A result has no/,
  /^prompts\/media-encoded .* is not a MIME type/,
  /^prompts\/embedded-complete .*mimeType is missing/,
  /^(?:jsonrpc\/result-type-known|versioning\/extension-ids|progress\/known-token|subscriptions\/id-tag) /,
  /^mrtr\/input-or-state .* has neither/,
  /^logging\/own-stream /,
  /^sampling\/tool-results /,
  /^jsonrpc\/client-readable /,
];

const REPLACEMENTS = [undefined, null, true, 7, -1, 0.5, "", "not a word", [], [7], {}, { a: 7 }];
const TEXTS = { uri: "file:///a.txt", "uri-template": "file:///{name}", byte: "AAAA" };
const PAIRS_OF_MUTATIONS = 300;
const ID = 2;

function official(context: TestContext, file: string) {
  const folder = need(context, process.env.MCPWB_SCHEMA_DIR, "Set MCPWB_SCHEMA_DIR to the official schemas' folder.");
  return JSON.parse(readFileSync(join(folder, `${file}.json`), "utf8"));
}

/** Valid values that between them have every field and every alternative of a schema. */
function samplesOf(schema, definitions, key = "") {
  const name = schema.$ref?.split("/").at(-1);
  if (name === "JSONObject") return [{}];
  if (name === "RequestId" || name === "ProgressToken") return [ID];
  if (name) return samplesOf(definitions[name], definitions, key);
  if (schema.anyOf) return schema.anyOf.flatMap((choice) => samplesOf(choice, definitions, key));
  if (schema.const !== undefined) return [schema.const];
  if (schema.enum) return [schema.enum[0]];
  if (schema.type === "array") return [samplesOf(schema.items, definitions)];
  if (schema.type === "string") return [TEXTS[schema.format] ?? (key === "mimeType" ? "image/png" : "a")];
  if (schema.type !== "object") return [schema.type === "boolean" ? false : 1];
  const others = schema.additionalProperties;
  const fields = Object.entries({ ...schema.properties, ...((others?.type || others?.$ref) && { "a.b/c": others }) })
    // Of a question to the client, the wire rules judge only what it cannot do without.
    .filter(
      ([field]) =>
        !(schema.properties?.maxTokens || schema.properties?.requestedSchema) || schema.required.includes(field),
    )
    .map(([field, child]) => [field, samplesOf(child, definitions, field)]);
  const count = Math.max(1, ...fields.map(([, values]) => values.length));
  return Array.from({ length: count }, (_, turn) =>
    Object.fromEntries(fields.map(([field, values]) => [field, values[turn % values.length]])),
  );
}

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

function mutated(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  if (typeof value !== "object" || value === null) return value;
  const child = mutated(value[key], rest, replacement);
  if (Array.isArray(value))
    return value.map((item, index) => (String(index) === key ? child : item)).filter((item) => item !== undefined);
  return JSON.parse(JSON.stringify({ ...value, [key]: child }));
}

/** Every single change of a value, and a seeded choice of double ones. */
function mutationsOf(value) {
  const paths = pathsIn(value).filter((path) => path[0] !== "inputRequests" || path.length < 4);
  let seed = 20241105;
  const pick = (choices) => {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  };
  const once = (from) => mutated(from, pick(paths), pick(REPLACEMENTS));
  return [
    ...paths.flatMap((path) => REPLACEMENTS.map((replacement) => mutated(value, path, replacement))),
    ...Array.from({ length: PAIRS_OF_MUTATIONS }, () => once(once(value))),
  ];
}

/** What the wire rules say of one result or of one notification's params, in an otherwise correct conversation. */
async function findingsFor(revision, definition, value) {
  const log = new TrafficLog(DEFAULT_LIMITS, new Redactor());
  const findings = new Findings();
  const watcher = new WireWatcher(log, findings);
  log.listen((entry) => watcher.see(entry));
  const say = (from, message) => log.add({ kind: "frame", from, text: JSON.stringify({ jsonrpc: "2.0", ...message }) });
  const capabilities = { tools: {}, resources: {}, prompts: {}, logging: {} };
  const serverInfo = { name: "a", version: "1" };
  const _meta = {
    progressToken: ID,
    ...(revision === STATELESS && {
      [META.protocolVersion]: revision,
      [META.logLevel]: "debug",
      [META.clientCapabilities]: { roots: {}, sampling: { tools: {} }, elicitation: { form: {}, url: {} } },
    }),
  };
  const params = { _meta, protocolVersion: revision, name: "a" };
  log.add({ kind: "open", target: { command: "server", transport: "stdio" } });
  say("client", { id: 1, method: revision === STATELESS ? "server/discover" : "initialize", params });
  const stateless = {
    resultType: "complete",
    ttlMs: 0,
    cacheScope: "public",
    _meta: { [META.serverInfo]: serverInfo },
  };
  const opening =
    revision === STATELESS
      ? { ...stateless, supportedVersions: [revision] }
      : { protocolVersion: revision, serverInfo };
  say("server", { id: 1, result: { ...opening, capabilities } });
  const request =
    RESULTS[definition] ?? (definition.startsWith("Subscriptions") ? "subscriptions/listen" : "tools/call");
  say("client", { id: ID, method: request, params });
  say(
    "server",
    definition in RESULTS ? { id: ID, result: value } : { method: NOTIFICATIONS[definition], params: value },
  );
  await watcher.settled();
  return findings.list().map(({ rule, message }) => `${rule} ${message}`);
}

function oracleFor(context: TestContext, revision: string) {
  const schema = official(context, revision);
  const section = schema.$defs ? "$defs" : "definitions";
  const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false });
  addFormats(ajv, ["uri", "uri-template"]).addFormat(
    "byte",
    /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/,
  );
  ajv.addSchema(schema, "mcp");
  const accepts = (definition, value) =>
    ajv.getSchema(`mcp#/${section}/${definition}`)(
      definition in RESULTS ? value : { jsonrpc: "2.0", method: NOTIFICATIONS[definition], params: value },
    );
  /** How the wire rules depart from the schema on this value, if they do. */
  const departure = async (definition, value) => {
    const found = await findingsFor(revision, definition, value);
    const unfounded = found.filter((finding) => !BEYOND_THE_SCHEMA.some((pattern) => pattern.test(finding)));
    if (accepts(definition, value)) return unfounded.map((finding) => `false alarm: ${finding}`);
    const { instancePath, message } = ajv.getSchema(`mcp#/${section}/${definition}`).errors[0];
    // These two are judged by what they refer to, which covers their type.
    const isNamed =
      unfounded.length > 0 || (/(?:progressToken|subscriptionId)/.test(instancePath + message) && found.length > 0);
    return isNamed ? [] : [`missed in ${definition}: ${instancePath} ${message}`];
  };
  return { definitions: schema[section], accepts, departure };
}

describe("the shape checks agree with the official schema", () => {
  test.for(REVISIONS)("of %s, on full messages and their mutations", async (revision, context) => {
    const { definitions, accepts, departure } = oracleFor(context, revision);
    const departures = new Set();
    const verdicts = { true: 0, false: 0 };
    for (const definition of Object.keys({ ...RESULTS, ...NOTIFICATIONS }).filter((name) => name in definitions)) {
      const schema = definition in RESULTS ? definitions[definition] : definitions[definition].properties.params;
      for (const sample of samplesOf(schema, definitions)) {
        if (sample.resultType) sample.resultType = definition === "InputRequiredResult" ? "input_required" : "complete";
        expect(accepts(definition, sample), `the sample of ${definition}`).toBe(true);
        for (const value of [sample, ...mutationsOf(sample)]) {
          // A result of another type is no instance of this definition, which the schema cannot say.
          if (typeof value.resultType === "string" && value.resultType !== sample.resultType) continue;
          verdicts[accepts(definition, value)]++;
          for (const each of await departure(definition, value)) departures.add(each);
        }
      }
    }
    expect([...departures]).toEqual([]);
    expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(500);
  });

  test("on the specification's own examples", async (context) => {
    const { departure } = oracleFor(context, STATELESS);
    const examples = official(context, `${STATELESS}-examples`);
    for (const definition of Object.keys({ ...RESULTS, ...NOTIFICATIONS }).filter(
      (name) => name !== "InitializeResult",
    )) {
      for (const example of Object.values(examples[definition])) {
        expect(await departure(definition, definition in RESULTS ? example : example.params)).toEqual([]);
      }
    }
  });
});

/** Values that the schema allows, and that one client or another is known to be particular about. */
const ODD_VALUES = [
  ...["a\ud83d", "🛠", "http://", "x://a:b/", "AAA==", "AAA", "AA\nAA", { "\udc00": 1 }],
  ...["2025-01-12T15:00:58", "2025-01-12T15:00Z", "2025-02-30T15:00:58Z", "2025-01-12T15:00:58.5+09:00"],
];

describe("a message that an official client refuses has a finding, and no other is said to be refused", () => {
  test.for(["2025-11-25", "2025-03-26"])("in %s", async (revision, context) => {
    const [python] = pythonServer(context, "mcp");
    // The newest fields are sent in the older revision too.
    const definitions = official(context, "2025-11-25").$defs;
    const cases = Object.keys({ ...RESULTS, ...NOTIFICATIONS })
      .filter((name) => name in definitions)
      .flatMap((name) => {
        const schema = name in RESULTS ? definitions[name] : definitions[name].properties.params;
        const values = samplesOf(schema, definitions).flatMap((sample) => {
          const valid = JSON.parse(
            JSON.stringify(sample, (key, value) => (key === "lastModified" ? "2025-01-12T15:00:58Z" : value)),
          );
          if (name === "InitializeResult") valid.protocolVersion = revision;
          if (revision < "2025-06-18" && valid.content) valid.content = valid.content.filter(isEarly);
          if (revision < "2025-06-18" && valid.messages)
            valid.messages = valid.messages.filter((m) => isEarly(m.content));
          const changed = (path) => [null, 7, [7], ...ODD_VALUES].map((odd) => mutated(valid, path, odd));
          const nested = (depth) => ({ ...valid, deep: JSON.parse(`${"[".repeat(depth)}1${"]".repeat(depth)}`) });
          return [valid, nested(198), nested(199), ...pathsIn(valid).flatMap(changed)];
        });
        return values.map((value) => {
          const body = name in RESULTS ? { id: ID, result: value } : { method: NOTIFICATIONS[name], params: value };
          return { name, value, message: { jsonrpc: "2.0", ...body } };
        });
      });
    const input = cases.map(({ name, message }) => `${name} ${JSON.stringify(message)}\n`).join("");
    const byPython = execFileSync(python, [join(ROOT, "test/fixtures/python/parse.py")], { input, encoding: "utf8" });
    const departures = new Set();
    let refusals = 0;
    for (const [index, { name, value, message }] of cases.entries()) {
      const parsed = name in RESULTS ? value : message;
      const isRefused =
        byPython[index] !== "1" ||
        [typescript1, typescript2].some(
          (sdk) =>
            !sdk.JSONRPCMessageSchema.safeParse(message).success || !sdk[`${name}Schema`].safeParse(parsed).success,
        );
      const found = await findingsFor(revision, name, value);
      const claimed = found.find((finding) => finding.startsWith("jsonrpc/client-readable"));
      if (isRefused && claimed) refusals++;
      if (claimed && !isRefused) departures.add(`false alarm: ${claimed}`);
      const isNamed = found.some((finding) => !/^tools\/(?:name-format|structured-also-text) /.test(finding));
      if (isRefused && !isNamed) departures.add(`missed: ${JSON.stringify(message)}`);
    }
    expect([...departures]).toEqual([]);
    expect(refusals).toBeGreaterThan(100);
  });
});

function isEarly({ type }) {
  return type !== "resource_link";
}

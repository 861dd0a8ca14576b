import type { Place } from "../../base/files/shape/place.js";
import { anyJson, anyObject, boolean, list, mismatch, object, oneOf, Shape } from "../../base/files/shape/shape.js";
import { type JsonObject, textAt } from "../../base/json/value.js";
import { declaresApps } from "../../wire/protocol/apps.js";
import { LIST_NAMES, LISTS, type ListName } from "../../wire/protocol/methods.js";
import { asListed } from "./compat/baseline.js";
import { CONTRACT_VERSION, type Contract } from "./contract.js";

const string = new Shape<string>({ type: "string" }, (value, at) =>
  typeof value === "string" ? value : mismatch(at, "text", value),
);
// With an empty schema, `object` takes null for a value and not for a key left out.
const stringOrNull = new Shape<string | null>({}, (value, at) => (value === null ? null : string.read(value, at)));
const anyOtherKey = (): boolean => true;

function entries(name: ListName): Shape<JsonObject[]> {
  const { key } = LISTS[name];
  return list(
    anyObject.map((entry, at) =>
      typeof entry[key] === "string" ? entry : at.fail(`${at.name} has no "${key}" string.`),
    ),
  );
}

const LIST_FIELDS = {
  tools: entries("tools"),
  prompts: entries("prompts").optional(),
  resources: entries("resources").optional(),
  resourceTemplates: entries("resourceTemplates").optional(),
};

const snapshot = object({
  contractVersion: anyJson,
  origin: oneOf(["inspect", "breakbench"]).optional(),
  serverName: stringOrNull.optional(),
  protocolVersion: string.optional(),
  revisions: list(string).optional(),
  apps: boolean.optional(),
  capabilities: anyObject.optional(),
  instructions: stringOrNull.optional(),
  unknown: list(oneOf(LIST_NAMES)).optional(),
  ...LIST_FIELDS,
  views: entries("resources").optional(),
  plainTools: entries("tools").optional(),
}).map((read): Contract => ({ ...read, apps: read.apps || undefined, contractVersion: CONTRACT_VERSION }));

const inspection = object(
  {
    protocolVersion: string,
    serverCapabilities: anyObject,
    clientCapabilities: anyObject.optional(),
    serverInfo: anyObject.optional(),
    serverInstructions: string.optional(),
    incomplete: refused("A list in this output of inspect is incomplete."),
    ...LIST_FIELDS,
  },
  anyOtherKey,
).map(
  ({ serverInfo, serverCapabilities, clientCapabilities, serverInstructions, incomplete: _, ...same }): Contract => ({
    contractVersion: CONTRACT_VERSION,
    origin: "inspect",
    serverName: textAt(serverInfo, "name") ?? null,
    apps: declaresApps(clientCapabilities) || undefined,
    capabilities: serverCapabilities,
    instructions: serverInstructions ?? null,
    ...same,
  }),
);

const baseline = object(
  {
    system_error: refused("The run that wrote this receipt failed, so its tools may be incomplete."),
    tools: entries("tools").map((tools, at) => tools.map((tool, index) => fromBaseline(tool, at.child(index)))),
  },
  anyOtherKey,
).map(({ tools }): Contract => ({ contractVersion: CONTRACT_VERSION, origin: "breakbench", tools }));

function fromBaseline(tool: JsonObject, at: Place): JsonObject {
  if (tool.input_schema !== undefined) return asListed(tool);
  return at.fail(`${at.name} has no "input_schema", as each tool of an mcp-breakbench baseline has.`, TAKE_ONE);
}

/** A key whose presence means that the file does not hold the whole contract. */
function refused(message: string): Shape<undefined> {
  return new Shape({ type: "object" }, (_, at) => at.fail(message, "Fix the server, and list it again.", "key"), true);
}

export const TAKE_ONE = "Make a snapshot with: mcp-workbench snapshot --output FILE -- node server.js";

export interface ContractFormat {
  /** The key that identifies this format. */
  mark: string;
  versionKey: string;
  version: number | string;
  shape: Shape<Contract>;
}

/** A file has the first format whose identifying key it contains. */
export const CONTRACT_FORMATS: ContractFormat[] = [
  { mark: "contractVersion", versionKey: "contractVersion", version: CONTRACT_VERSION, shape: snapshot },
  { mark: "serverCapabilities", versionKey: "schemaVersion", version: 1, shape: inspection },
  { mark: "tools", versionKey: "schema_version", version: "1", shape: baseline },
];

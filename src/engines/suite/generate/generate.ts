import { type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import { Problem, type ProblemData } from "../../../base/report/problem.js";
import { stored } from "../../../base/secrets/boundary.js";
import { replaceFields } from "../../../base/secrets/fields.js";
import { MASK } from "../../../base/secrets/redact.js";
import { kindOfName } from "../../../base/secrets/secret-names.js";
import { type ConnectOptions, connect } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { LISTS } from "../../../wire/protocol/methods.js";
import type { Target } from "../../../wire/target/target.js";
import { TO_FILL } from "./sample-arguments.js";
import { skippedNotes } from "./skipped.js";
import { idlePatterns, onePerName, PUT_BACK_MASKED, type TestDraft, type ToolPolicy, toolTest } from "./tool-test.js";
import { slug, withUniqueIds, writeSuite } from "./write-suite.js";

export type Category = "tools" | "resources" | "prompts";

export interface GenerateOptions extends ConnectOptions {
  categories?: readonly Category[];
  /** `shallow` calls no tool, and `deep` tries those that look read-only. By default only chains are tried. */
  depth?: "shallow" | "deep";
  /** With `deep`, makes a trial call of every tool. */
  allowSideEffects?: boolean;
  /** Names or globs of tools whose tests are written to run. */
  allowTools?: string[];
  /** The suite refers to its server by this name instead of describing it. */
  serverName?: string;
  /** Where the suite will be saved. Nothing is written here. */
  file?: string;
}

export interface Generated {
  yaml: string;
  tests: number;
  skipped: number;
  /** What the user should know: lists that failed, trial calls not made, variables to set. */
  notes: string[];
  findings: Finding[];
  /** A list could not be read to its end, so tests are missing. */
  incomplete?: true;
}

const INTRODUCTION = [
  "Written by mcp-workbench generate. Read it first: every test that is not skipped calls the server.",
];

/** Writes a first suite from what a server lists. It calls allowed tools only to chain them, or with `deep`. */
export async function generateSuite(target: Target, options: GenerateOptions = {}): Promise<Generated> {
  const { protocolVersion, categories = ["tools", "resources", "prompts"] } = options;
  // Connect as the suite will, since a server may list different things in another era.
  const open = (): Promise<Connection> =>
    connect(target, { ...options, protocolVersion: protocolVersion ?? "legacy-first", despiteRefusal: true });
  const connection = await open();
  const notes: string[] = [];
  const policy: ToolPolicy = {
    isAllowed: allowlist(options.allowTools),
    isDeep: options.depth === "deep",
    allowsSideEffects: options.allowSideEffects === true,
    note: (message) => void notes.push(message),
  };
  let tests: TestDraft[] = [];
  const failures: ProblemData[] = [];
  try {
    // All lists come first, since a trial call may end the server.
    const listed = new Map<Category, JsonObject[]>();
    for (const category of categories) {
      const { items, problem } = await connection.list(category);
      if (problem && (problem.code === "cancelled" || connection.ended)) throw new Problem(problem);
      if (problem) notes.push(problem.message);
      // A server may refuse a list, and then has none.
      if (problem && problem.code !== "rpc-error" && problem.code !== "capability") failures.push(problem);
      listed.set(category, usableItems(category, items, policy));
    }
    notes.push(...idlePatterns(options.allowTools ?? [], listed.get("tools")));
    const allowed = (listed.get("tools") ?? []).filter(({ name }) => policy.isAllowed(String(name)));
    const chains = allowed.length > 1 && options.depth !== "shallow" ? await import("./chained-tests.js") : undefined;
    const chained = (await chains?.toolsToChain(allowed, connection)) ?? [];
    const apart = new Set(chained.map(({ definition }) => definition));
    for (const [category, items] of listed) {
      const drafts = await testsOf(category, items, apart, connection, policy);
      tests = tests.concat(drafts.map((test) => withoutSecrets(test, connection)));
    }
    if (chains && chained.length > 0) {
      const drafts = await chains.chainedTests(chained, connection, open);
      const afterList = tests.findIndex(({ id }) => id === "tools-list") + 1;
      tests.splice(afterList, 0, ...drafts.map((test) => withoutSecrets(test, connection)));
      notes.push(`Called the ${chained.length} allowed tools to learn how they chain. What they created may remain.`);
    }
  } finally {
    await connection.close();
  }
  const { findings, info } = connection;
  if (tests.length === 0) {
    if (failures[0]) throw new Problem(failures[0]);
    const evidence = [...findings.map(({ message }) => message), ...notes].map((text) => ({ label: "cause", text }));
    const message = `The server lists no ${categories.join(", ").replace(/, (\w+)$/, " or $1")}, so there is nothing to test.`;
    throw new Problem({ code: "capability", message, evidence });
  }
  tests = withUniqueIds(tests);
  const written = writeSuite({
    introduction: INTRODUCTION,
    target: { ...target, transport: info.transport } as Target,
    serverName: options.serverName,
    client: protocolVersion && protocolVersion !== "legacy-first" ? { protocolVersion } : undefined,
    tests,
    file: options.file,
  });
  const skipped = tests.filter(({ skipReason }) => skipReason).length;
  return {
    yaml: written.yaml,
    tests: tests.length,
    skipped,
    notes: [...notes, ...written.notes, ...skippedNotes(tests)],
    findings,
    incomplete: failures.length > 0 || undefined,
  };
}

/** Omits items that no act could name, which would make the file invalid. */
function usableItems(category: Category, items: JsonObject[], policy: ToolPolicy): JsonObject[] {
  const key = category === "resources" ? "uri" : "name";
  const usable = items.filter((item) => textAt(item, key)?.trim());
  if (usable.length < items.length)
    policy.note(`Left out ${items.length - usable.length} of the ${category} for lack of a ${key}.`);
  return category === "tools" ? onePerName(usable) : usable;
}

async function testsOf(
  category: Category,
  items: JsonObject[],
  chained: Set<JsonObject>,
  connection: Connection,
  policy: ToolPolicy,
): Promise<TestDraft[]> {
  if (items.length === 0) return [];
  const assert = [{ kind: "notEmpty", path: `$.${category}` }];
  const tests: TestDraft[] = [{ id: `${category}-list`, act: { method: LISTS[category].method }, assert }];
  const draftOf = { tools: toolTest, resources: resourceTest, prompts: promptTest }[category];
  for (const item of items.filter((each) => !chained.has(each))) {
    const id = `${category.slice(0, -1)}-${slug(textAt(item, "name") || (textAt(item, "uri") ?? ""))}`;
    tests.push({ id, ...(await draftOf(item, connection, policy)) });
  }
  return tests;
}

function resourceTest(resource: JsonObject): Omit<TestDraft, "id"> {
  return {
    description: textAt(resource, "description"),
    act: { method: "resources/read", uri: resource.uri },
    assert: [],
  };
}

function promptTest(prompt: JsonObject): Omit<TestDraft, "id"> {
  const names = listAt(prompt, "arguments").flatMap((argument) => textAt(argument, "name") ?? []);
  const args = names.length > 0 ? Object.fromEntries(names.map((name) => [name, TO_FILL])) : undefined;
  return {
    description: textAt(prompt, "description"),
    skipReason: args && `Replace ${TO_FILL} in ${names.join(", ")}, then remove skip.`,
    act: { method: "prompts/get", name: prompt.name, args },
    assert: [],
  };
}

/** A secret that the server repeats in a default or a URI is masked, and the test then cannot run as it is. */
function withoutSecrets(test: TestDraft, { log }: Connection): TestDraft {
  const { description, act, skipReason } = test;
  // Unlike a contract, a test holds values to send, so one under `password` is a secret whatever it looks like.
  // A chained test has only values that we made up, and placeholders.
  const toSend = replaceFields(act, [], {
    kindOf: kindOfName,
    leaf: (value, _, isSecret) => (isSecret && value !== TO_FILL && !test.isTemplate ? MASK : value),
  }) as JsonObject;
  const kept = stored({ description, act: toSend, skipReason }, log.redactor.masking, "contract");
  return { ...test, ...kept, skipReason: kept.skipReason || (kept.act === act ? undefined : PUT_BACK_MASKED) };
}

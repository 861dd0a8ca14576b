import { pathUnder } from "../../../base/files/path-under.js";
import { isObject, type Json, type JsonObject, listAt, mapChildren, textAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { plural } from "../../../base/text/escape.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { Limits } from "../../../base/util/limits.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { describeTarget, type Target } from "../../../wire/target/target.js";
import { type Category, type Generated, idlePatterns, onePerName, writeSuite } from "../../suite/index.js";
import type { RecordedCall } from "../calls.js";
import { loadCalls } from "../load.js";
import { type DraftContext, draftTests, endingKey, mayWrite, type Repeats } from "./drafts.js";
import { clientBlock, fixturesFor } from "./host.js";
import { type Operation, operationsOf } from "./operations.js";

const MOST_TESTS = 1000;
const WRITERS = { trace: "generate from a trace", session: "shell" };

export interface FromTraceOptions {
  categories?: readonly Category[];
  /** Names or globs of tools whose tests are written to run. */
  allowTools?: string[];
  /** Gives the suite's server, from the recorded one. */
  chooseTarget?(recorded: Target): Target;
  /** The suite refers to its server by this name instead of describing it. */
  serverName?: string;
  /** Where the suite will be saved. Nothing is written here. */
  file?: string;
  limits?: Partial<Limits>;
  redactor?: Redactor;
  signal?: AbortSignal;
}

/** Calls that were recorded, and what else is known of them. */
export interface Recording extends Pick<DraftContext, "kind" | "reusesAt"> {
  /** For messages. */
  name: string;
  calls: RecordedCall[];
  notes: string[];
  /** Overrides what the calls show of their client. */
  client?: JsonObject;
  /** Stand-ins among the arguments, each with the environment variable to write in its place. */
  secrets?: ReadonlyMap<string, string>;
  isWanted(operation: Operation): boolean;
}

/** Writes a suite that makes the calls of a trace again. */
export async function suiteFromTrace(trace: string, options: FromTraceOptions = {}): Promise<Generated> {
  const { redactor = new Redactor(), limits, signal, categories } = options;
  const { calls, notes } = await loadCalls(trace, { limits, signal, masker: redactor });
  const isWanted = ({ method }: Operation): boolean => !categories || categories.includes(categoryOf(method));
  return suiteFromCalls({ name: trace, kind: "trace", calls, notes, isWanted }, options);
}

export function suiteFromCalls(recording: Recording, options: FromTraceOptions): Generated {
  const { name, kind, calls: all, notes, reusesAt } = recording;
  const { allowTools = [], categories } = options;
  const note = (message: string): void => void notes.push(message);
  const calls = ofMainServer(all, note);
  const listed = onePerName(
    calls.flatMap(({ method, outcome }) =>
      method === "tools/list" ? listAt(outcome, "result", "tools").filter(isObject) : [],
    ),
  );
  const tools = new Map(listed.map((tool) => [textAt(tool, "name") ?? "", tool]));

  const operations = operationsOf(calls);
  const wanted = operations.filter(recording.isWanted);
  const finished = wanted.filter(({ outcome }) => outcome);
  if (finished.length < wanted.length) {
    note(`Left out ${plural(wanted.length - finished.length, "request")} with no final answer in the ${kind}.`);
  }
  const groups = withRepeatsJoined(finished, tools);
  const [first] = calls;
  if (groups.length === 0 || !first) {
    const message = `${name} has no answered request for ${categories?.join(" or ") ?? "anything"} that could be a test.`;
    throw new Problem({ code: "file", message, help: "Use the server's tools in the host while it is recorded." });
  }
  if (groups.length > MOST_TESTS) note(`Only the first ${MOST_TESTS} of ${groups.length} calls became tests.`);
  const called = operations.flatMap(({ method, params }) => (method === "tools/call" ? [params] : []));
  if (kind === "trace") notes.push(...idlePatterns(allowTools, onePerName(called)));

  // A server may ask at any time, and above all for roots.
  const asked = calls.flatMap(({ during, after }) => [...during, ...after]);
  const fixtures = fixturesFor([
    ...operations.flatMap(({ questions }) => questions),
    ...asked.map(({ method, params, answer }) => ({ method, params, answer: answer?.result })),
  ]);
  const context: DraftContext = { tools, isAllowed: allowlist(allowTools), fixtures, note, kind, reusesAt };
  const { tests, skipped } = draftTests(groups.slice(0, MOST_TESTS), context);
  const target = portable(first.target);
  const written = writeSuite({
    introduction: [
      `Written by mcp-workbench ${WRITERS[kind]}. Read it first: every test that is not skipped calls the server.`,
    ],
    target: options.chooseTarget?.(target) ?? target,
    serverName: options.serverName,
    client: { ...clientBlock(calls), ...recording.client },
    settings: Object.values(fixtures).some(Boolean) ? { fixtures } : {},
    tests: tests.map((test) => ({ ...test, act: withVariables(test.act, recording.secrets) as JsonObject })),
    file: options.file,
  });
  return {
    yaml: written.yaml,
    tests: tests.length,
    skipped,
    notes: [...notes, ...written.notes],
    findings: [],
  };
}

function withVariables(value: Json, secrets: Recording["secrets"]): Json {
  const variable = typeof value === "string" && secrets?.get(value);
  return variable ? `\${{ env.${variable} }}` : mapChildren(value, (child) => withVariables(child, secrets));
}

/** A suite has one server and one era. */
function ofMainServer(calls: RecordedCall[], note: DraftContext["note"]): RecordedCall[] {
  const groups = groupBy(
    calls,
    ({ target, isStateless }) => `${isStateless} ${target.transport} ${describeTarget(target)}`,
  );
  const [main = [], ...others] = [...groups.values()]
    .map((group) => ({ group, size: operationsOf(group).length }))
    .sort((a, b) => b.size - a.size)
    .flatMap(({ group, size }, index) => (index === 0 || size > 0 ? [group] : []));
  if (others.length > 0)
    note(`Left out ${plural(others.flat().length, "request")} to another server, or in another era.`);
  return main;
}

function withRepeatsJoined(operations: Operation[], tools: DraftContext["tools"]): Repeats[] {
  const groups: Repeats[] = [];
  const sinceWrite = new Map<string, Repeats>();
  const lists = new Map<string, Repeats>();
  for (const operation of operations) {
    const { key, method } = operation;
    const isWrite = mayWrite(operation, tools);
    if (isWrite) sinceWrite.clear();
    const likeness = `${key} ${endingKey(operation)}`;
    // Hosts list repeatedly, and one test of the stable entries is enough.
    const known = method.endsWith("/list") ? lists : sinceWrite;
    const group = known.get(likeness);
    if (group) group.push(operation);
    else {
      const fresh: Repeats = [operation];
      groups.push(fresh);
      if (!isWrite) known.set(likeness, fresh);
    }
  }
  return groups;
}

function categoryOf(method: string): Category {
  return method.startsWith("tools/") ? "tools" : method.startsWith("resources/") ? "resources" : "prompts";
}

/** With a folder inside the current one named relatively, the suite also runs on a colleague's machine. */
function portable(target: Target): Target {
  if (target.cwd === undefined) return target;
  const fromHere = pathUnder(".", target.cwd);
  return fromHere === undefined ? target : { ...target, cwd: fromHere || undefined };
}

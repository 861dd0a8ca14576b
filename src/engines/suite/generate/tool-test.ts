import { formatSteps } from "../../../base/json/steps.js";
import { type JsonObject, textAt } from "../../../base/json/value.js";
import { advice, option } from "../../../base/report/advice.js";
import { isProblem } from "../../../base/report/problem.js";
import { compileValidator, SchemaError } from "../../../base/schema/validate.js";
import { oneLine } from "../../../base/text/escape.js";
import { shellLine } from "../../../base/text/shell.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { wordsOf } from "../../../base/text/words.js";
import type { Connection } from "../../../services/client/connection.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { admitsWriting, claimsReadOnly } from "../../../wire/protocol/annotations.js";
import { type Sample, sampleArguments, TO_FILL } from "./sample-arguments.js";

const READING = new Set(wordsOf("get list read search check find fetch lookup describe show view count echo ping"));
const WRITING = new Set(
  wordsOf(`add and apply approve cancel clear close commit create delete deploy destroy disable drop edit enable exec
  execute in insert install kill mark merge move or out pay post publish purge push put refund remove rename reset
  restart revoke run save send set start stop submit sync toggle transfer trigger update upload upsert wipe write`),
);

export const PUT_BACK_MASKED = "Put back the masked value, then remove skip.";

export interface ToolPolicy {
  isAllowed(tool: string): boolean;
  /** Make trial calls. */
  isDeep: boolean;
  /** Make them of every tool. */
  allowsSideEffects: boolean;
  note(message: string): void;
}

export interface TestDraft {
  id: string;
  description?: string;
  skipReason?: string;
  act: JsonObject;
  /** The act has placeholders, and its other text is already escaped. */
  isTemplate?: boolean;
  /** Further keys of the test, such as `timeout` or `needs`. */
  settings?: JsonObject;
  /** A JSON-RPC error is a fair answer too. */
  mayBeRejected?: boolean;
  /** Besides `status: success`, which a test has unless it may be rejected. */
  assert: JsonObject[];
}

/** A tool's test. It is live only if the user allows the tool or the tool claims to be read-only. */
export async function toolTest(
  tool: JsonObject,
  connection: Connection,
  policy: ToolPolicy,
): Promise<Omit<TestDraft, "id">> {
  const name = textAt(tool, "name") ?? "";
  const sample = sampleArguments(tool.inputSchema);
  const unusable = await whyUnusable(tool, sample, connection);
  const assert = resultAssertions(tool);
  let doubt =
    sample.madeUp.length > 0 ? `Put in a real value for ${sample.madeUp.join(", ")}, then remove skip.` : undefined;
  if (policy.isDeep) {
    const mayTry = policy.allowsSideEffects || policy.isAllowed(name) || looksReadOnly(tool, name);
    const obstacle = mayTry ? unusable : "It may have side effects.";
    if (obstacle) policy.note(`Skipped the trial call of ${name}. ${obstacle}`);
    else doubt = await trial(name, sample, connection, assert);
  }
  const unsafe = sideEffectsReason(name);
  const reasons = [policy.isAllowed(name) || claimsReadOnly(tool) ? undefined : unsafe, unusable ?? doubt].filter(
    Boolean,
  );
  const act = { method: "tools/call", tool: name, args: sample.args };
  return { description: textAt(tool, "description"), skipReason: reasons.join(" ") || undefined, act, assert };
}

export function resultAssertions({ outputSchema }: JsonObject): JsonObject[] {
  return [
    { kind: "executionError", equals: false },
    ...(outputSchema ? [{ kind: "outputSchemaValid", equals: true }] : []),
  ];
}

export function trialFailure(why: string, { log }: Connection): string {
  return `The trial call failed: ${log.excerpt(oneLine(why), 200)}`;
}

export function sideEffectsReason(tool: string): string {
  return `It may have side effects. To run it, remove skip, or generate with ${option("allowTools", shellLine([tool]))}.`;
}

/** A note for each pattern of `--allow-tools` that matches none of the tools. */
export function idlePatterns(patterns: string[], tools: JsonObject[] | undefined): string[] {
  if (!tools) return [];
  const names = tools.flatMap((tool) => textAt(tool, "name") ?? []);
  return patterns
    .filter((pattern) => !names.some(allowlist([pattern])))
    .map((pattern) =>
      advice`{allowTools} ${pattern} matches no tool. ${didYouMean(pattern, names, "The tools are") ?? ""}`.trim(),
    );
}

/** A call names a tool and not one of its listings, so of two with one name the less harmless one counts. */
export function onePerName(tools: JsonObject[]): JsonObject[] {
  const risk = (tool: JsonObject): number => (admitsWriting(tool) ? 2 : claimsReadOnly(tool) ? 0 : 1);
  const byName = new Map<unknown, JsonObject>();
  for (const tool of tools) {
    const twin = byName.get(tool.name);
    if (!twin || risk(tool) > risk(twin)) byName.set(tool.name, tool);
  }
  return [...byName.values()];
}

/**
 * By whole words, so that `checkout` is not `check`. The verb comes first, or second after a service's name as in
 * `github_get_issue`, where `archive_list` would end in a noun. The tool's own annotations can only say no.
 */
function looksReadOnly(tool: JsonObject, name: string): boolean {
  const words = wordsOf(name);
  const [first = "", second = ""] = words;
  const readsByName = READING.has(first) || (READING.has(second) && words.length > 2);
  return readsByName && !admitsWriting(tool) && !words.some((word) => WRITING.has(word));
}

async function whyUnusable(
  tool: JsonObject,
  { args, unknown }: Sample,
  { log }: Connection,
): Promise<string | undefined> {
  if (unknown.length > 0) return `Replace ${TO_FILL} in ${unknown.join(", ")}, then remove skip.`;
  try {
    const [violation] = (await compileValidator(tool.inputSchema ?? {}, log.limits))(args);
    return violation && `The arguments need editing: at ${formatSteps(violation.steps)}, ${violation.message}.`;
  } catch (error) {
    if (!(error instanceof SchemaError) && !isProblem(error)) throw error;
    return "The arguments could not be checked against the inputSchema.";
  }
}

/** Adds what the call shows to the assertions, or returns why the test would fail. */
async function trial(
  name: string,
  { args }: Sample,
  connection: Connection,
  assert: JsonObject[],
): Promise<string | undefined> {
  const failed = (why: string): string => trialFailure(why, connection);
  try {
    const result = await connection.callTool(name, args);
    if (result.isError === true) return failed(textAt(result, "content", 0, "text") ?? "the tool reported an error.");
    if (textAt(result, "content", 0, "type") === "text") assert.push({ kind: "contentType", contains: "text" });
    return undefined;
  } catch (error) {
    if (!isProblem(error) || error.code === "cancelled") throw error;
    return failed(error.message);
  }
}

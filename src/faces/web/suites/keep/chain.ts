import { escapePlaceholders } from "../../../../base/files/shape/placeholders.js";
import { type JsonObject, textAt, valueAt } from "../../../../base/json/value.js";
import { subjectOf } from "../../../../engines/recording/calls.js";
import { Captures, type Filled } from "../../../../engines/recording/suite/captures.js";
import { actOf, idOf, mayWrite } from "../../../../engines/recording/suite/drafts.js";
import type { Operation } from "../../../../engines/recording/suite/operations.js";
import { type TestDraft, withUniqueIds } from "../../../../engines/suite/index.js";
import { claimsDestructive } from "../../../../wire/protocol/annotations.js";
import type { Variables } from "./variables.js";

/** An earlier call, as a test that stores its result. */
export interface Producer {
  id: string;
  storeAs: string;
  act: JsonObject;
}

/** The calls that made a call's ids, which a fresh server would not know. */
export interface Chain {
  producers: Producer[];
  /** The call itself, with placeholders for those ids. */
  act: JsonObject;
  /** False if a small id, such as 2, may be the same only by chance. */
  isCertain: boolean;
}

export function chainOf(
  operations: Operation[],
  last: Operation,
  tools: Map<string, JsonObject>,
  variables: Variables,
): { chain?: Chain; captured: string[] } {
  const mayProduce = (operation: Operation): boolean =>
    mayWrite(operation, tools) &&
    !claimsDestructive(tools.get(subjectOf(operation.params)) ?? {}) &&
    operation.questions.length === 0 &&
    valueAt(operation.outcome, "result", "isError") !== true;
  const calls = [...operations.filter(mayProduce), last];
  const drafts = withUniqueIds(calls.map((call) => ({ id: `before-${idOf(call)}`, act: {}, assert: [] })));
  const captures = new Captures({ onlyVolatile: true });
  const fills = new Map<TestDraft, Filled>();
  for (const [index, call] of calls.entries()) {
    const [draft, { fixed, free }] = [drafts[index] as TestDraft, actOf(call)];
    const filled = captures.fill(free, draft);
    fills.set(draft, filled);
    draft.act = { ...(escapePlaceholders(fixed) as JsonObject), ...filled.act };
    captures.offer(call.outcome?.result ?? null, draft, false);
  }
  const own = drafts.at(-1) as TestDraft;
  const needed = new Set([own]);
  for (const draft of needed) for (const source of fills.get(draft)?.sources ?? []) needed.add(source);
  if (needed.size === 1) return { captured: [] };
  const producers = drafts.slice(0, -1).flatMap((draft): Producer[] => {
    const storeAs = textAt(draft.settings, "storeAs") ?? "";
    return needed.has(draft) ? [{ id: draft.id, storeAs, act: variables.unmask(draft.act) }] : [];
  });
  const isCertain = [...needed].every((draft) => fills.get(draft)?.captured.every(({ length }) => length >= 4));
  return { chain: { producers, act: variables.unmask(own.act), isCertain }, captured: fills.get(own)?.captured ?? [] };
}

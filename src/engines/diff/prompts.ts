import { isObject, type JsonObject, listAt } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import { type Change, sentence } from "./change.js";
import { commonChanges, type EntryDiff } from "./entry.js";
import type { RuleName } from "./rules.js";

export const promptChanges: EntryDiff = (before, after, owner) => {
  const [olds, news] = [argumentsOf(before), argumentsOf(after)];
  const witness = Object.fromEntries(olds.filter(isRequired).map(({ name }) => [String(name), "a"]));
  const nameOf = ({ name }: JsonObject): string => `the argument ${showValue(name ?? null)} of ${owner}`;
  const removed = olds.filter(({ name }) => !news.some((now) => now.name === name));
  return [
    ...news.flatMap((now, index) => {
      const old = olds.find(({ name }) => name === now.name);
      const pointer = `/arguments/${index}`;
      const change = (rule: RuleName, text: string): Change => ({
        rule,
        message: sentence(`${nameOf(now)} ${text}`),
        pointer,
      });
      const changes = old ? commonChanges(old, now, nameOf(now), ["required"], pointer) : [];
      if (isRequired(now) && !(old && isRequired(old))) {
        return [{ ...change("prompt-argument-required", "is now required"), witness }, ...changes];
      }
      if (!old) return change("property-added", "was added");
      return isRequired(old) && !isRequired(now) ? [change("input-widened", "is now optional"), ...changes] : changes;
    }),
    ...removed.map(
      (old): Change => ({
        rule: "prompt-argument-removed",
        message: sentence(`${nameOf(old)} was removed`),
        pointer: "/arguments",
      }),
    ),
    ...commonChanges(before, after, owner, ["arguments"]),
  ];
};

function argumentsOf(prompt: JsonObject): JsonObject[] {
  return listAt(prompt, "arguments").filter(isObject);
}

function isRequired({ required }: JsonObject): boolean {
  return required === true;
}

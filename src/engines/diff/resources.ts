import { textAt } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import { commonChanges, type EntryDiff } from "./entry.js";

/** For resources and their templates. */
export const resourceChanges: EntryDiff = (before, after, owner) => {
  const [from, to] = [textAt(before, "mimeType"), textAt(after, "mimeType")];
  if (!from || !to || essenceOf(from) === essenceOf(to)) return commonChanges(before, after, owner, []);
  const message = `The mimeType of ${owner} changed from ${showValue(from)} to ${showValue(to)}.`;
  return [
    { rule: "mime-type-changed", message, pointer: "/mimeType" },
    ...commonChanges(before, after, owner, ["mimeType"]),
  ];
};

/** A key shared by templates that give the same URIs: outside a query, a variable's name is not in the URI. */
export function templateShape(template: string): string {
  return template.replace(/\{([+#./]?)\w+\}/g, "{$1}");
}

function essenceOf(mimeType: string): string {
  return mimeType.replace(/\s*;.*/s, "").toLowerCase();
}

import { type Json, listAt, textAt } from "../../base/json/value.js";

const BOOKKEEPING = /^\$\.(?:_meta|resultType|content\[\d+\]\.(?:type|mimeType|annotations))\b/;

/** The text of each of a tool result's blocks that has one. */
export function textsOf(result: Json | undefined): string[] {
  return listAt(result, "content").flatMap((block) => textAt(block, "text") ?? []);
}

/** Whether the value at a JSONPath describes a result or a block, and is not what the tool found. */
export function isBookkeeping(path: string): boolean {
  return BOOKKEEPING.test(path);
}

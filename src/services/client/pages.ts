import { stringifyJson } from "../../base/json/codec.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import { raiseHint } from "../../base/report/advice.js";
import { Problem, type ProblemCode } from "../../base/report/problem.js";
import { LISTS, type ListName } from "../../wire/protocol/methods.js";
import type { TrafficLog } from "../../wire/trace/traffic-log.js";
import { badResponse } from "./answers.js";

/** The entries of each page of a list, as they arrived. It throws if the list cannot be read to its end. */
export async function* pagesOf(
  name: ListName | "skills",
  ask: (params?: JsonObject) => Promise<JsonObject>,
  log: TrafficLog,
): AsyncGenerator<Json[]> {
  const method = name === "skills" ? "skills/list" : LISTS[name].method;
  const { pages, listItems } = log.limits;
  const stop = (why: string, help: string, code: ProblemCode = "limit"): Problem =>
    new Problem({ code, message: `${method} is incomplete: ${why}.`, help });
  const cursors = new Set<string>();
  for (let cursor: string | undefined, count = 0; ; ) {
    const result = await ask(cursor === undefined ? undefined : { cursor });
    const { [name]: entries, nextCursor } = result;
    if (!Array.isArray(entries)) throw badResponse(method, `"${name}" is not an array`, result, log);
    yield entries.slice(0, listItems - count);
    count += entries.length;
    if (count > listItems) throw stop(`it has more than ${listItems} entries`, raiseHint("listItems"));
    if (nextCursor === undefined) return;
    if (typeof nextCursor !== "string") {
      const what = `nextCursor is ${log.excerpt(stringifyJson(nextCursor), 80)}, not a string`;
      if (nextCursor === null) return;
      throw badResponse(method, what, nextCursor, log);
    }
    if (cursors.has(nextCursor)) {
      const repeated = stringifyJson(log.excerpt(nextCursor, 80));
      throw stop(
        `the server repeated the cursor ${repeated}`,
        "Leave nextCursor out on the last page.",
        "bad-response",
      );
    }
    if (cursors.add(nextCursor).size >= pages) throw stop(`it has more than ${pages} pages`, raiseHint("pages"));
    cursor = nextCursor;
  }
}

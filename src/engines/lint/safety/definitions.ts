// Where a server's text is, and which of it a finder objects to.
import { type Json, type Steps, textAt } from "../../../base/json/value.js";
import { showValue } from "../../../base/schema/model/violation.js";
import { LIST_NAMES, LISTS } from "../../../wire/protocol/methods.js";
import type { Hit } from "../rule.js";
import type { Server } from "../subjects.js";
import { eachText, type Finder, maskedMatches } from "./text.js";

const NOUNS = { tools: "tool", prompts: "prompt", resources: "resource", resourceTemplates: "template" } as const;

export function hitsIn(value: Json, steps: Steps, find: Finder, { beforeCutting }: Server): Hit[] {
  const hits: Hit[] = [];
  eachText(value, steps, (text, trail) => {
    for (const { what, quote } of maskedMatches(text, find, beforeCutting))
      hits.push({ steps: [...trail], detail: `It says ${JSON.stringify(quote)}, which ${what}.` });
  });
  return hits;
}

/** Checks each prompt, resource and template, and each tool that has no row because only a view should see it.
 * A finding without a tool is told from others by the name in it. */
export function inOtherLists(server: Server, check: (entry: Json, steps: Steps) => Hit[]): Hit[] {
  const judged = new Set(server.tools.map(({ definition }) => definition));
  return LIST_NAMES.flatMap((list) =>
    (server.contract[list] ?? []).flatMap((entry, index) =>
      (judged.has(entry) ? [] : check(entry, [list, index])).map(({ steps, detail }) => {
        const name = showValue(server.beforeCutting(textAt(entry, LISTS[list].key) ?? ""));
        return { steps, detail: `The ${NOUNS[list]} ${name}${detail.replace(/^It\b/, "")}` };
      }),
    ),
  );
}

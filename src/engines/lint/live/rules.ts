import type { Level } from "../../../base/report/finding.js";
import type { LintRule } from "../rule.js";

const rule = (id: string, level: Level, statement: string, help: string): LintRule => ({
  id: `live/${id}`,
  kind: "unportable",
  level,
  statement,
  help,
  needs: { option: "live" },
});

/** What only a real host shows. These have no check of their own: `verdicts.ts` finds them. */
export const LIVE_RULES = {
  notConnected: rule(
    "not-connected",
    "error",
    "A host has to connect and list the tools.",
    "See where the exchange stopped. The host may lack the server's revision or transport.",
  ),
  dropped: rule(
    "tool-dropped",
    "error",
    "A model can call only the tools that its host passes on.",
    "Simplify the name and the schemas until the host takes the tool.",
  ),
  unreadPages: rule(
    "unread-pages",
    "error",
    "A host that reads only the first page of tools/list loses the tools on the others.",
    "List all the tools on one page.",
  ),
  refused: rule(
    "call-refused",
    "error",
    "A host has to pass on a valid call, and its result.",
    "Fix what the host complains of. If it is an argument, give one under toolArguments in workbench.config.yaml.",
  ),
  unanswered: rule(
    "call-unanswered",
    "error",
    "A server has to answer a valid call, if only with an error.",
    "Make the same call directly to see whether the server crashes or hangs. For a slow tool, raise {timeout}.",
  ),
  unchecked: rule(
    "call-unchecked",
    "warning",
    "An allowed tool is checked only if its call is made and ends in one result.",
    "Remove the cause, or leave the tool out of {allowTools}.",
  ),
  emptied: rule(
    "result-emptied",
    "error",
    "A result is lost if its host shows the model none of it.",
    "Say in a text block whatever the model has to know.",
  ),
  cut: rule(
    "result-cut",
    "warning",
    "A model works with only that part of a result which its host passes on.",
    "Return less, or in pages, and say in a text block whatever the model has to know.",
  ),
};

import { LISTS } from "../../../wire/protocol/methods.js";
import { invisibleText } from "../checks/invisible.js";
import type { LintRule } from "../rule.js";
import { hintsAgainstName } from "../safety/annotations.js";
import { nameCollisions } from "../safety/collisions.js";
import { hitsIn, inOtherLists } from "../safety/definitions.js";
import { hiddenInstructions } from "../safety/instructions.js";
import { steeringFinder } from "../safety/steering.js";
import type { Finder } from "../safety/text.js";
import { isProperty } from "../schema-tree.js";
import { perServer, type Server } from "../subjects.js";

const IF_NOT_YOURS = "If the server is not yours, read all of its text before a model does.";

/** Older rules that are safety rules in all but their ids, by the rule that extends each. */
export const EXTENDED: Record<string, string> = {
  "safety/invisible": "description/invisible",
  "safety/annotation-name": "annotations/contradictory",
};

function inEveryDefinition(finderFor: (server: Server) => Finder): Pick<LintRule, "checkTool" | "checkServer"> {
  // Large servers repeat most of their text.
  const cached = perServer((server): Finder => {
    const [find, known] = [finderFor(server), new Map<string, ReturnType<Finder>>()];
    return (text) => known.get(text) ?? known.set(text, find(text)).get(text) ?? [];
  });
  return {
    checkTool: ({ definition }, server) => hitsIn(definition, [], cached(server), server),
    checkServer: (server) => [
      ...hitsIn(server.instructions, ["instructions"], cached(server), server),
      ...inOtherLists(server, (entry, steps) => hitsIn(entry, steps, cached(server), server)),
    ],
  };
}

function ownNames({ tools, contract }: Server): string[] {
  const parameters = tools.flatMap(({ input }) => input.nodes.filter(isProperty).map(({ steps }) => steps.at(-1)));
  return [...[...tools, ...(contract.prompts ?? [])].map(({ name }) => name), ...new Set(parameters)].map(String);
}

export const SAFETY_RULES: LintRule[] = [
  {
    id: "safety/hidden-instruction",
    kind: "quality",
    level: "warning",
    statement: "A model obeys text in a definition, which its user seldom sees.",
    help: `Remove the text. ${IF_NOT_YOURS}`,
    ...inEveryDefinition(() => hiddenInstructions),
  },
  {
    id: "safety/shadowing",
    kind: "quality",
    level: "warning",
    statement: "One server's text can change how a model uses the tools of another.",
    help: `Describe only the server's own tools. ${IF_NOT_YOURS}`,
    ...inEveryDefinition((server) => steeringFinder(server.name, ownNames(server), server.neighbours)),
  },
  {
    id: "safety/invisible",
    kind: "quality",
    level: "warning",
    statement: "A model reads characters in a prompt's or a resource's definition that a person cannot see.",
    help: `Remove them. ${IF_NOT_YOURS}`,
    checkServer: (server) => inOtherLists(server, invisibleText),
  },
  {
    id: "safety/annotation-name",
    kind: "quality",
    level: "warning",
    statement: "A host may run a tool without asking the user if its hints say that it does no harm.",
    help: "Correct the hint, or else the name.",
    checkTool: hintsAgainstName,
  },
  {
    id: "safety/name-collision",
    kind: "quality",
    level: "warning",
    statement: "Where two servers' tools have one name, a call may reach the wrong server.",
    help: "Give the servers short keys that differ early in the host's config, or turn one of the tools off.",
    checkTool: nameCollisions,
  },
  {
    id: "safety/list-unread",
    kind: "quality",
    level: "note",
    statement: "The safety rules cannot check a list that the server fails to give.",
    help: "Serve the list, or stop declaring it.",
    checkServer: ({ contract }) =>
      (contract.unknown ?? []).map((list) => ({
        steps: [list],
        detail: `${LISTS[list].method} failed.`,
      })),
  },
];

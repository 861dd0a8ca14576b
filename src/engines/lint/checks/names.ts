import { objectAt } from "../../../base/json/value.js";
import { showChoices, showValue } from "../../../base/schema/model/violation.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { Hit, ToolCheck } from "../rule.js";
import { duplicateFinder, perServer, type Server } from "../subjects.js";

export interface NameForm {
  /** Global, and matches each character that is not allowed. */
  forbidden?: RegExp;
  start?: RegExp;
  longest: number;
}

/** The name under which a host shows a tool to the model. */
export type Renaming = (toolName: string, server: Pick<Server, "name">) => string;

function faultOf(name: string, { forbidden, start, longest }: NameForm): string | undefined {
  if (name === "") return "is empty";
  const found = forbidden && name.match(forbidden);
  if (found) return `has ${showChoices([...new Set(found)])}`;
  if (start && !start.test(name)) return `starts with ${showValue(name.charAt(0))}`;
  return name.length > longest ? `has ${name.length} characters` : undefined;
}

export function toolName(form: NameForm): ToolCheck {
  return ({ name }) => {
    const fault = faultOf(name, form);
    return fault ? [{ steps: ["name"], detail: `The name ${fault}.` }] : [];
  };
}

export function parameterNames(form: NameForm): ToolCheck {
  return ({ input }) =>
    Object.keys(objectAt(input.root, "properties") ?? {}).flatMap((name): Hit[] => {
      const fault = faultOf(name, form);
      return fault ? [{ steps: ["inputSchema", "properties", name], detail: `The parameter's name ${fault}.` }] : [];
    });
}

export function prefixedLength(prefixed: Renaming, longest: number): ToolCheck {
  return ({ name }, server) => {
    const { length } = prefixed(name, server);
    if (length <= longest) return [];
    const detail = `With the prefix ${prefixed("", server)} the name has ${length} characters.`;
    return [nameHit(detail, server, (other) => prefixed(name, other).length > longest)];
  };
}

/** Two tools that differ in name, but not once a host has renamed them. */
export function nameClash(rename: Renaming): ToolCheck {
  const twinOf = duplicateFinder(({ name }, server) => rename(name, server));
  return (tool, server) => {
    const twin = twinOf(tool, server);
    if (!twin || twin.name === tool.name) return [];
    const clashes = (other: Server): boolean => rename(tool.name, other) === rename(twin.name, other);
    return [nameHit(`It gets the same name as "${twin.name}".`, server, clashes)];
  };
}

/** A tool whose place another takes, in a host that keeps one tool under each name. */
export function displaced(rename: Renaming, kept: "first" | "last"): ToolCheck {
  const namesakes = perServer((server) => groupBy(server.tools, ({ name }) => rename(name, server)));
  return (tool, server) => {
    const winner =
      namesakes(server)
        .get(rename(tool.name, server))
        ?.at(kept === "first" ? 0 : -1) ?? tool;
    const clashes = (other: Server): boolean => rename(tool.name, other) === rename(winner.name, other);
    return winner === tool ? [] : [nameHit(`It gets the same name as "${winner.name}".`, server, clashes)];
  };
}

/** Only a note if the server's name is a guess, and the fault would not hold under the shortest one. */
function nameHit(detail: string, server: Server, holdsFor: (server: Server) => boolean): Hit {
  const restsOnGuess = server.isNameGuessed && !holdsFor({ ...server, name: "a" });
  return { steps: ["name"], detail, level: restsOnGuess ? "note" : undefined };
}

export const DISTINCT_NAMES = "Make the names differ in a letter or a digit, near the start or the end.";
export const SHORTER_NAME = "Shorten the name. If users know the server by another name, pass that as {serverName}.";

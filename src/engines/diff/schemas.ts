import { jsonEqual } from "../../base/json/equal.js";
import type { Json } from "../../base/json/value.js";
import type { Excess, Spot } from "../../base/schema/containment/index.js";
import type { Analyst } from "./analysis.js";
import { annotationChanges } from "./annotations.js";
import { type Change, sentence } from "./change.js";
import type { Place } from "./outline.js";
import type { RuleName } from "./rules.js";
import type { Side } from "./sides.js";

/** `owner` names the tool, as in `the tool "search"`. */
export function schemaChanges(before: Json, after: Json, side: Side, owner: string, analyst: Analyst): Change[] {
  if (jsonEqual(before, after)) return [];
  const { fault, harms, benefits, oneSided, places } = analyst.analyse(before, after, side);
  if (fault !== undefined) {
    const message = `Whether the ${side.key} of ${owner} is compatible cannot be decided: ${fault}.`;
    return [{ rule: "undecided", message, pointer: `/${side.key}` }];
  }
  const pointerOf = ({ pointer }: Spot): string => `/${side.key}${pointer}`;
  const nameOf = ({ name }: Spot): string =>
    `${name ? `${side.part} ${JSON.stringify(name)}` : side.whole} of ${owner}`;
  const [loses, gains] = side.inner === "before" ? ["no longer", "now"] : ["now", "no longer"];

  function harmful({ spot, keyword, what, witness }: Excess): Change {
    const pointer = pointerOf(spot);
    if (witness !== undefined) {
      const rule = keyword === "undeclared" ? side.undeclared : side.broken;
      return { rule, message: sentence(`${nameOf(spot)} can ${loses} be ${what}`), pointer, witness };
    }
    const doubt = keyword === "limit" ? "the schemas are too complex" : `it may ${loses} be ${what}`;
    return {
      rule: "undecided",
      message: `Whether ${nameOf(spot)} is compatible cannot be decided: ${doubt}.`,
      pointer,
    };
  }
  function harmless({ spot, what, witness }: Excess): Change {
    const pointer = pointerOf(spot);
    return witness === undefined
      ? { rule: "schema-changed", message: sentence(`the constraints on ${nameOf(spot)} changed`), pointer }
      : { rule: side.safe, message: sentence(`${nameOf(spot)} can ${gains} be ${what}`), pointer };
  }
  function ofDeclaration({ spot, after: declarations }: Place): Change {
    const [rule, verb]: [RuleName, string] =
      declarations.length > 0 ? ["property-added", "added"] : [side.dropped, "removed"];
    return { rule, message: sentence(`${nameOf(spot)} was ${verb}`), pointer: pointerOf(spot) };
  }

  return [
    ...harms.map(harmful),
    ...oneSided.map(ofDeclaration),
    ...benefits.map(harmless),
    ...places.flatMap((place) => annotationChanges(place, side, () => nameOf(place.spot), pointerOf(place.spot))),
  ];
}

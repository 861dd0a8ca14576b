import { jsonEqual } from "../../base/json/equal.js";
import type { Json } from "../../base/json/value.js";
import type { Excess, ValueLocation } from "../../base/schema/containment/index.js";
import type { SchemaAnalyzer } from "./analysis.js";
import { annotationChanges } from "./annotations.js";
import { type Change, sentence } from "./change.js";
import type { SubschemaPair } from "./outline.js";
import type { RuleName } from "./rules.js";
import type { Side } from "./sides.js";

/** `owner` names the tool, as in `the tool "search"`. */
export function schemaChanges(
  before: Json,
  after: Json,
  side: Side,
  owner: string,
  analyzer: SchemaAnalyzer,
): Change[] {
  if (jsonEqual(before, after)) return [];
  const { fault, breaking, compatible, oneSided, places } = analyzer.analyse(before, after, side);
  if (fault !== undefined) {
    const message = `Whether the ${side.key} of ${owner} is compatible cannot be decided: ${fault}.`;
    return [{ rule: "undecided", message, pointer: `/${side.key}` }];
  }
  const pointerOf = ({ pointer }: ValueLocation): string => `/${side.key}${pointer}`;
  const nameOf = ({ name }: ValueLocation): string =>
    `${name ? `${side.part} ${JSON.stringify(name)}` : side.whole} of ${owner}`;
  const [loses, gains] = side.inner === "before" ? ["no longer", "now"] : ["now", "no longer"];

  function harmful({ location, keyword, what, witness }: Excess): Change {
    const pointer = pointerOf(location);
    if (witness !== undefined) {
      const rule = keyword === "undeclared" ? side.undeclared : side.broken;
      return { rule, message: sentence(`${nameOf(location)} can ${loses} be ${what}`), pointer, witness };
    }
    const doubt = keyword === "limit" ? "the schemas are too complex" : `it may ${loses} be ${what}`;
    return {
      rule: "undecided",
      message: `Whether ${nameOf(location)} is compatible cannot be decided: ${doubt}.`,
      pointer,
    };
  }
  function harmless({ location, what, witness }: Excess): Change {
    const pointer = pointerOf(location);
    return witness === undefined
      ? { rule: "schema-changed", message: sentence(`the constraints on ${nameOf(location)} changed`), pointer }
      : { rule: side.safe, message: sentence(`${nameOf(location)} can ${gains} be ${what}`), pointer };
  }
  function ofDeclaration({ location, after: declarations }: SubschemaPair): Change {
    const [rule, verb]: [RuleName, string] =
      declarations.length > 0 ? ["property-added", "added"] : [side.dropped, "removed"];
    return { rule, message: sentence(`${nameOf(location)} was ${verb}`), pointer: pointerOf(location) };
  }

  return [
    ...breaking.map(harmful),
    ...oneSided.map(ofDeclaration),
    ...compatible.map(harmless),
    ...places.flatMap((place) =>
      annotationChanges(place, side, () => nameOf(place.location), pointerOf(place.location)),
    ),
  ];
}

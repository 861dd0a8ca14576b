import { jsonEqual } from "../../base/json/equal.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import type { Excess, ValueLocation } from "../../base/schema/containment/index.js";
import { showValue } from "../../base/schema/model/violation.js";
import type { SchemaAnalyzer } from "./analysis.js";
import { type Change, sentence, wordingChanges } from "./change.js";
import type { SubschemaPair } from "./outline.js";
import type { RuleName } from "./rules.js";
import { INPUT, type Side } from "./sides.js";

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

/** Changes to a subschema's annotations, which constrain nothing. */
function annotationChanges(
  { before, after }: SubschemaPair,
  side: Side,
  name: () => string,
  pointer: string,
): Change[] {
  if (before.length === 0 || after.length === 0) return [];
  const changes: Change[] = [];
  const [oldText, newText] = [descriptionOf(before), descriptionOf(after)];
  if (oldText !== newText) {
    changes.push(...wordingChanges(oldText, newText, `the description of ${name()}`, `${pointer}/description`));
  }
  const [oldDefault, newDefault] = [defaultOf(before), defaultOf(after)];
  if (!jsonEqual(oldDefault, newDefault)) {
    const [from, to] = [oldDefault, newDefault].map((value) => (value === undefined ? "none" : showValue(value)));
    changes.push({
      rule: side === INPUT && oldDefault !== undefined ? "default-changed" : "detail-changed",
      message: sentence(`the default of ${name()} changed from ${from} to ${to}`),
      pointer: `${pointer}/default`,
    });
  }
  const isDeprecated = ({ deprecated }: JsonObject): boolean => deprecated === true;
  if (after.some(isDeprecated) && !before.some(isDeprecated)) {
    changes.push({ rule: "detail-changed", message: sentence(`${name()} is now deprecated`), pointer });
  }
  return changes;
}

function descriptionOf(schemas: JsonObject[]): string {
  return [...new Set(schemas.map(({ description }) => description).filter(Boolean))].sort().join(" ");
}

/** pydantic writes a default of null on whatever is optional. */
function defaultOf(schemas: JsonObject[]): Json | undefined {
  return schemas.find((schema) => schema.default !== undefined)?.default ?? undefined;
}

import { jsonEqual } from "../../base/json/equal.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import type { Excess, ValueLocation } from "../../base/schema/containment/index.js";
import { showValue } from "../../base/schema/model/violation.js";
import { groupBy } from "../../base/util/group-by.js";
import type { SchemaAnalyzer } from "./analysis.js";
import { type Change, sentence, wordingChanges } from "./change.js";
import { renameHints } from "./near-names.js";
import type { SubschemaPair } from "./outline.js";
import type { RuleName } from "./rules.js";
import { INPUT, type Side } from "./sides.js";

const FILLED_IN =
  "A server that fills in the default still takes the witness, but a client that validates its calls does not send it. Take the argument out of required.";

const NO_WITNESS = "This schema has too many breaking changes to give each a witness. Fix the others first.";
const CUT_SHORT =
  "The search for a witness reached its limit, so this may be a break. Compare the two schemas yourself.";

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

  const renameHint = propertyRenameHints(places);

  const placesByPointer = groupBy(places, ({ location }) => location.pointer);

  function harmful({ location, keyword, what, witness, isLocal, isCutShort }: Excess): Change {
    const pointer = pointerOf(location);
    if (witness !== undefined) {
      const rule = keyword === "undeclared" ? side.undeclared : side.broken;
      const fact = `${nameOf(location)} can ${loses} be ${what}`;
      const place = side === INPUT && keyword === "required" && placesByPointer.get(location.pointer)?.[0];
      const filled = place ? defaultOf(place.after) : undefined;
      const proof = isLocal ? { help: NO_WITNESS } : { witness };
      if (filled === undefined) return { rule, message: sentence(fact) + renameHint(location), pointer, ...proof };
      const message = sentence(`${fact}, though it has the default ${showValue(filled)}`);
      return { rule, message, help: FILLED_IN, pointer, ...proof };
    }
    const doubt = keyword === "limit" ? "the schemas are too complex" : `it may ${loses} be ${what}`;
    return {
      rule: "undecided",
      message: `Whether ${nameOf(location)} is compatible cannot be decided: ${doubt}.`,
      help: isCutShort || keyword === "limit" ? CUT_SHORT : undefined,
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
    return {
      rule,
      message: sentence(`${nameOf(location)} was ${verb}`) + renameHint(location),
      pointer: pointerOf(location),
    };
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

/** For a property that is gone, suggests a new one of the same object. */
function propertyRenameHints(places: SubschemaPair[]): (location: ValueLocation) => string {
  const split = ({ pointer }: ValueLocation): [parent: string, key: string] => {
    const cut = pointer.lastIndexOf("/");
    return [
      pointer.slice(0, cut),
      pointer
        .slice(cut + 1)
        .replaceAll("~1", "/")
        .replaceAll("~0", "~"),
    ];
  };
  const oneSided = places.filter(({ before, after }) => before.length === 0 || after.length === 0);
  const hints = new Map<string, string>();
  for (const siblings of groupBy(oneSided, ({ location }) => split(location)[0]).values()) {
    const keyOf = ({ location }: SubschemaPair): string => split(location)[1];
    const gone = siblings.filter(({ after }) => after.length === 0);
    const hint = renameHints(gone.map(keyOf), siblings.filter(({ after }) => after.length > 0).map(keyOf));
    for (const place of gone) hints.set(place.location.pointer, hint(keyOf(place)));
  }
  return ({ pointer }) => hints.get(pointer) ?? "";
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

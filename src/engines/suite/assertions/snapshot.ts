import { list, name } from "../../../base/files/shape/shape.js";
import type { Path } from "../../../base/json/path.js";
import { isObject, type Json, type JsonObject, objectAt, type Steps, valueAt } from "../../../base/json/value.js";
import { groupBy } from "../../../base/util/group-by.js";
import { META } from "../../../wire/protocol/messages.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { snapshotNameFault } from "../snapshots.js";
import { type CheckResult, kind, type Observation, onResult } from "./check.js";
import { path } from "./keys.js";
import { Selection } from "./selection.js";

export const snapshot = kind(
  "The result equals a stored baseline.",
  {
    name: name.describe("The baseline's file name, without .json. By default the test's id.").optional(),
    ignorePaths: list(path).describe("Parts to leave out of both sides, such as times and ids.").optional(),
  },
  ({ name, ignorePaths = [] }, at) => {
    const fault = name && snapshotNameFault(name);
    if (fault) at.child("name").fail(fault);
    ignorePaths.forEach((ignored, index) => {
      if (/^\$?(?:\.{0,2}\*|\.?\[\*\]|\.)?$/.test(ignored.text.trim())) {
        at.child("ignorePaths", index).fail("This ignores the whole result, so the snapshot cannot fail.");
      }
    });
    return onResult(async (result, seen) => {
      const { redactor } = seen.connection.log;
      const comparable = (value: Json): Json => withoutPaths(value, ignorePaths, seen);
      const isStateless = seen.connection.info.protocolVersion === STATELESS;
      const check = (snapshotName: string): CheckResult =>
        seen.snapshots.check(
          snapshotName,
          isStateless ? withoutEnvelope(result) : result,
          comparable,
          redactor,
          seen.hasHeld,
        );
      const { at, writtenId } = seen.test;
      const checkResult = name
        ? check(name)
        : await seen.snapshots.ofTest(at.location.file, seen.testId, writtenId, check);
      const idle =
        checkResult.diff && ignorePaths.find((each) => new Selection(seen, result, each).matches.length === 0);
      return idle
        ? { ...checkResult, help: `The ignored path ${idle.text} matches nothing. ${checkResult.help}` }
        : checkResult;
    });
  },
);

/** Drops what 2026-07-28 adds to every result, so that one snapshot serves both eras and survives a version bump. */
function withoutEnvelope({ resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...result }: JsonObject): JsonObject {
  const { [META.serverInfo]: _info, ...meta } = objectAt(result, "_meta") ?? {};
  return { ...result, _meta: Object.keys(meta).length > 0 ? meta : undefined };
}

/** This must be idempotent: a snapshot is stored without these parts and stripped again when it is read. */
function withoutPaths(value: Json, paths: Path[], seen: Observation): Json {
  if (paths.length === 0) return value;
  let stripped = value;
  for (const path of paths) {
    const ignored = new Selection(seen, stripped, path).matches.map(({ steps }) => steps);
    if (ignored.length > 0) stripped = remove(stripped, ignored, 0, /\*\]?$/.test(path.text));
  }
  return stripped;
}

/** A removed element becomes null, so that the others keep their indexes. `[*]` empties the array. */
function remove(value: Json, places: Steps[], depth: number, isEveryChild: boolean): Json {
  const byStep = groupBy(places, (place) => place[depth]);
  const inside = (step: string | number): Json | undefined => {
    const [child, group] = [valueAt(value, step) as Json, byStep.get(step)];
    if (!group) return child;
    return group.some((place) => place.length === depth + 1)
      ? undefined
      : remove(child, group, depth + 1, isEveryChild);
  };
  if (isObject(value)) return Object.fromEntries(Object.keys(value).map((key) => [key, inside(key)]));
  if (!Array.isArray(value)) return value;
  const items = value.map((_, index) => inside(index));
  return isEveryChild && items.every((item) => item === undefined) ? [] : items.map((item) => item ?? null);
}

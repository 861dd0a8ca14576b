import { list, name, record } from "../../../base/files/shape/shape.js";
import { type JsonObject, objectAt } from "../../../base/json/value.js";
import { META } from "../../../wire/protocol/messages.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { type Comparison, snapshotNameFault } from "../snapshots.js";
import { type CheckResult, kind, onResult } from "./check.js";
import { path } from "./keys.js";
import { matcherAdvice } from "./matcher-advice.js";
import { matcherShape } from "./matcher-shapes.js";
import { type PathMatcher, SnapshotPaths } from "./snapshot-paths.js";

const pathMatchers = record(matcherShape).map((matchers, at) =>
  Object.entries(matchers).map(([source, matcher]): PathMatcher => [path.read(source, at.child(source)), matcher]),
);

export const snapshot = kind(
  "The result equals a stored baseline.",
  {
    name: name.describe("The baseline's file name, without .json. By default the test's id.").optional(),
    matchers: pathMatchers.describe("By path, what a value that changes must look like, such as uuid.").optional(),
    ignorePaths: list(path).describe("Parts to leave out of both sides.").optional(),
  },
  ({ name, matchers = [], ignorePaths = [] }, at) => {
    const fault = name && snapshotNameFault(name);
    if (fault) at.child("name").fail(fault);
    ignorePaths.forEach((ignored, index) => {
      if (/^\$?(?:\.{0,2}\*|\.?\[\*\]|\.)?$/.test(ignored.text.trim())) {
        at.child("ignorePaths", index).fail("This ignores the whole result, so the snapshot cannot fail.");
      }
    });
    return onResult(async (result, seen) => {
      const isStateless = seen.connection.info.protocolVersion === STATELESS;
      const paths = new SnapshotPaths(result, matchers, ignorePaths, seen);
      const mismatch = paths.mismatch();
      if (mismatch) return mismatch;
      const comparison: Comparison = {
        result: isStateless ? withoutEnvelope(result) : result,
        comparable: paths.comparable,
        advise: (differences) => matcherAdvice(differences, paths.repeats, seen),
        redactor: seen.connection.log.redactor,
      };
      const check = (snapshotName: string): CheckResult => seen.snapshots.check(snapshotName, comparison, seen.hasHeld);
      const { at, writtenId } = seen.test;
      const checkResult = name
        ? check(name)
        : await seen.snapshots.ofTest(at.location.file, seen.testId, writtenId, check);
      const idle = checkResult.diff && paths.idle();
      return idle ? { ...checkResult, help: `${idle} ${checkResult.help}` } : checkResult;
    });
  },
);

/** Drops what 2026-07-28 adds to every result, so that one snapshot serves both eras and survives a version bump. */
function withoutEnvelope({ resultType: _type, ttlMs: _ttl, cacheScope: _scope, ...result }: JsonObject): JsonObject {
  const { [META.serverInfo]: _info, ...meta } = objectAt(result, "_meta") ?? {};
  return { ...result, _meta: Object.keys(meta).length > 0 ? meta : undefined };
}

import { toPointer } from "../../base/json/steps.js";
import { entriesOf, isObject, type Json, type Steps, valueAt } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import type { Contract } from "../contract/contract.js";
import { type Change, wordingChanges } from "./change.js";

/** What is not in a list: revisions, capabilities, instructions and the name. A part that either side lacks is unknown. */
export function serverChanges(before: Contract, after: Contract): Change[] {
  const knows = (key: keyof Contract): boolean => before[key] !== undefined && after[key] !== undefined;
  const changes = [
    ...revisionChanges(before, after),
    ...(knows("capabilities") ? capabilityChanges(before, after) : []),
  ];
  if (knows("instructions")) {
    changes.push(
      ...wordingChanges(before.instructions, after.instructions, "the text of the instructions", "/instructions"),
    );
  }
  if (knows("serverName") && before.serverName !== after.serverName) {
    const [from, to] = [before, after].map(({ serverName }) => showValue(serverName ?? null));
    changes.push({
      rule: "detail-changed",
      message: `The server's name changed from ${from} to ${to}.`,
      pointer: "/serverName",
    });
  }
  return changes;
}

function revisionChanges(before: Contract, after: Contract): Change[] {
  const [old, now] = [before.revisions, after.revisions];
  const pointer = "/revisions";
  if (!now) return [];
  // Even a file that did not ask for every revision shows that the server spoke one.
  const spoken = old ?? (before.protocolVersion ? [before.protocolVersion] : []);
  const lost = spoken.filter((revision) => !now.includes(revision));
  const gained = old ? now.filter((revision) => !old.includes(revision)) : [];
  return [
    ...lost.map(
      (name): Change => ({
        rule: "revision-removed",
        message: `The server no longer speaks revision ${name}.`,
        pointer,
      }),
    ),
    ...gained.map((name): Change => ({ rule: "added", message: `The server now speaks revision ${name}.`, pointer })),
  ];
}

function capabilityChanges(before: Contract, after: Contract): Change[] {
  const about = (steps: Steps): [string, string] => [
    `capability ${showValue(steps.join("."))}`,
    toPointer(["capabilities", ...steps]),
  ];
  const lost = onlyIn(before.capabilities, after.capabilities).map(about);
  const gained = onlyIn(after.capabilities, before.capabilities).map(about);
  const reading = `the snapshots were read in revisions ${before.protocolVersion} and ${after.protocolVersion}`;
  return [
    ...lost.map(([name, pointer]): Change => {
      if (before.protocolVersion === after.protocolVersion) {
        return { rule: "capability-removed", message: `The ${name} was removed.`, pointer };
      }
      return { rule: "undecided", message: `Whether the ${name} was removed cannot be decided: ${reading}.`, pointer };
    }),
    ...gained.map(([name, pointer]): Change => ({ rule: "added", message: `The ${name} was added.`, pointer })),
  ];
}

/** The outermost things that `a` declares and `b` does not. False and an empty `experimental` declare nothing. */
function onlyIn(a: Json | undefined, b: Json | undefined, steps: Steps = []): Steps[] {
  if (!a) return [];
  const isHeading = steps.length === 1 && (steps[0] === "experimental" || steps[0] === "extensions");
  if (!b && !isHeading) return [steps];
  return isObject(a) ? entriesOf(a).flatMap(([key, child]) => onlyIn(child, valueAt(b, key), [...steps, key])) : [];
}

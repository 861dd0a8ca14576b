import { anyObject, name, needsOneOf } from "../../../base/files/shape/shape.js";
import { isSubset } from "../../../base/json/subset.js";
import type { Rendering } from "../../apps/rendering.js";
import { type Check, type CheckResult, checkResult, kind, masked, type Observation, onResult, quote } from "./check.js";
import { bounded, bounds, describeCount, isWithin, pattern, requireBounds } from "./keys.js";

function onView(check: (view: Rendering, seen: Observation) => CheckResult): Check {
  return onResult((_, seen) =>
    seen.view
      ? check(seen.view, seen)
      : { passed: false, message: "There is no view to check.", help: "Add render: true to the act, a tools/call." },
  );
}

/** Layout decides where lines break. */
const spaced = (text: string): string => text.replace(/\s+/g, " ").trim();

export const viewText = kind(
  "The text that the view shows after its steps. Any run of white space counts as one space.",
  { contains: name.optional(), notContains: name.optional(), matches: pattern.optional() },
  ({ contains, notContains, matches }, at) => {
    if ((contains ?? notContains ?? matches) === undefined)
      at.fail("This assertion has nothing to check, so it cannot fail.", "Give it contains, notContains or matches.");
    return onView((view, seen) => {
      const text = spaced(view.text);
      const unmet = [
        contains !== undefined && !text.includes(spaced(contains)) && `to show ${quote(seen, contains)}`,
        notContains !== undefined && text.includes(spaced(notContains)) && `not to show ${quote(seen, notContains)}`,
        matches && !bounded(seen, () => matches.test(text)) && `to match ${matches}`,
      ].filter(Boolean);
      return checkResult(unmet.length === 0, masked(seen, text), () => ({
        message: `Expected the view ${unmet.join(" and ")}, but it shows ${quote(seen, text)}.`,
      }));
    });
  },
).constrain(needsOneOf("contains", "notContains", "matches"));

export const viewCall = kind(
  "The tool calls that the view asked for, allowed or not. By default there must be one or more.",
  {
    tool: name.describe("Count only calls of this tool.").optional(),
    args: anyObject.describe("Count only those whose arguments have at least this.").optional(),
    ...bounds,
  },
  ({ tool, args = {}, equals, min, max }, at) => {
    const wanted = (equals ?? min ?? max) === undefined ? { min: 1 } : { equals, min, max };
    requireBounds(wanted, at);
    return onView(({ calls }, seen) => {
      const { length } = calls.filter((call) => (tool ?? call.name) === call.name && isSubset(args, call.arguments));
      const which = `${tool === undefined ? "" : ` of "${tool}"`}${Object.keys(args).length > 0 ? ` with ${quote(seen, args)}` : ""}`;
      return checkResult(isWithin(length, wanted), length, () => ({
        message: `Expected ${describeCount(wanted, "call", "calls")}${which} from the view, got ${length}.`,
        help: calls.length > 0 ? `It called ${quote(seen, calls)}.` : undefined,
      }));
    });
  },
);

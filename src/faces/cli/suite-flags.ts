import { entriesOf, type JsonObject, jsonType } from "../../base/json/value.js";
import { buildArguments } from "../../base/schema/arguments/arguments.js";
import { parseAssignment } from "../../base/schema/arguments/assignment.js";
import { findSuites } from "../../engines/suite/find.js";
import { forAll, loadSuite } from "../../engines/suite/load.js";
import type { Suite } from "../../engines/suite/model.js";
import type { RunOptions } from "../../engines/suite/run/options.js";
import { checkVariables } from "../../engines/suite/run/select.js";
import type { Plugins } from "../../services/config/plugins.js";
import type { Target } from "../../wire/target/target.js";
import type { Context } from "./context.js";
import { adjustTarget, type ServerFlags, serverNamed, targetFrom } from "./target-flags.js";

export interface SuiteFlags extends Pick<RunOptions, "tags" | "ids" | "snapshotsDir"> {
  var?: string[];
}

/** The suites at these paths, and what the flags say of their servers, variables and tests. */
export async function readSuites(
  context: Context<ServerFlags & SuiteFlags>,
  paths: string[],
  plugins: Plugins,
  onTarget?: (target: Target) => void,
): Promise<{ suites: Suite[]; options: RunOptions }> {
  const { flags, redactor } = context;
  const { tags, ids, snapshotsDir, var: words = [] } = flags;
  const target = await targetFrom(context);
  const reading = { assertions: plugins.assertions, hasOwnServer: target !== undefined, redactor };
  const found = await findSuites(paths);
  context.files.reads(...found);
  const suites = forAll(found, (file) => loadSuite(file, reading));
  checkVariables(
    suites,
    words.map((word) => parseAssignment(word).key),
  );
  const options: RunOptions = {
    ...{ tags, ids, snapshotsDir, target },
    adjustTarget(each) {
      const adjusted = adjustTarget(each, context);
      onTarget?.(adjusted);
      return adjusted;
    },
    findServer: (name) => serverNamed(name, context),
    vars: (written) => variablesFrom(words, written),
  };
  return { suites, options };
}

/** A value takes the type of the one that it replaces, and is text otherwise. `name:=JSON` gives any type. */
function variablesFrom(words: string[], written: JsonObject): JsonObject {
  const typed = entriesOf(written).filter(([, value]) => value !== null);
  const schema = {
    type: "object",
    properties: Object.fromEntries(typed.map(([name, value]) => [name, { type: jsonType(value) }])),
  };
  return words.reduce((vars, word) => buildArguments([word], schema, vars).arguments, written);
}

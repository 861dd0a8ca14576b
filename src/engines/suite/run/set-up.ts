import { mkdirSync } from "node:fs";
import { removeAtExit } from "../../../base/files/temp-folder.js";
import { isObject, type JsonObject, objectAt, textAt } from "../../../base/json/value.js";
import { Problem, usageProblem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { Connection } from "../../../services/client/connection.js";
import type { Target } from "../../../wire/target/target.js";
import type { Given } from "../chains/survey.js";
import { loadSuite } from "../load.js";
import type { Outcome, Test } from "../model.js";
import { SnapshotStore } from "../snapshots.js";
import { attempt } from "./attempt.js";
import { History } from "./history.js";
import { prepare } from "./prepare.js";

/** A suite's setup and teardown, for another engine to run around its own calls. */
export interface Setup {
  /** The keys of the file that they need, as written. */
  written: JsonObject;
  /** Returns the tool calls that were made, each under its `storeAs`. Throws if a step fails. */
  setUp(connection: Connection): Promise<Given[]>;
  tearDown(connection: Connection): Promise<void>;
}

export function loadSetup(file: string, target: Target, redactor: Redactor): Setup {
  const suite = loadSuite(file, { hasOwnServer: true, redactor });
  const [first] = suite.setup;
  if (!first) throw usageProblem(`${file} has no setup.`, "Put the calls that prepare the server under setup.");
  const { scope, tempDir } = prepare({ ...suite, tests: [] }, { target }, redactor);
  const snapshots = new SnapshotStore({ isReadOnly: true });
  let history = new History();
  let removeTempDir: (() => void) | undefined;
  async function run(step: Test, connection: Connection, isTeardown: boolean): Promise<Outcome | undefined> {
    const isSkipped = step.skipReason ?? history.unmetNeed(step, isTeardown);
    const outcome = isSkipped
      ? undefined
      : await attempt(step, { connection, snapshots, scope: history.scopeFor(step, scope) });
    history.record(step, outcome?.status ?? "skipped", outcome);
    return outcome;
  }
  const { value } = first.at.reading.document;
  const { vars, redact, setup, teardown } = isObject(value) ? value : ({} as JsonObject);
  return {
    written: { vars, redact, setup, teardown },
    async setUp(connection) {
      history = new History();
      if (tempDir) {
        mkdirSync(tempDir, { mode: 0o700 });
        removeTempDir = removeAtExit(tempDir);
      }
      const given: Given[] = [];
      for (const step of suite.setup) {
        const outcome = await run(step, connection, false);
        if (outcome?.status === "failed" || outcome?.status === "error") {
          const why = outcome.assertionResults.find(({ passed }) => !passed)?.message ?? outcome.error;
          const message = `The setup step "${step.id}" failed: ${why}`;
          throw new Problem({ code: "usage", message, location: step.at.location });
        }
        const { params, method } = outcome?.act ?? {};
        const tool = method === "tools/call" ? (textAt(params, "name") ?? "") : "";
        // A saved suite could not refer to a result that has no name.
        const result = step.storeAs ? outcome?.result : {};
        given.push({
          key: step.storeAs ?? `setup ${step.id}`,
          tool,
          args: objectAt(params, "arguments") ?? {},
          result,
        });
      }
      return given;
    },
    async tearDown(connection) {
      connection.ignoreSignal();
      for (const step of connection.ended ? [] : suite.teardown) await run(step, connection, true);
      removeTempDir?.();
    },
  };
}

import { jsonEqual } from "../../../base/json/equal.js";
import { usageProblem } from "../../../base/report/problem.js";
import { isFailure, type Report } from "../../../base/report/report.js";
import { groupBy } from "../../../base/util/group-by.js";
import type { SuiteInput } from "../../../engines/check/run/suite.js";
import { runCheck } from "../../../engines/check/run-check.js";
import { findSuites } from "../../../engines/suite/find.js";
import { forAll, loadSuite, parseSuite } from "../../../engines/suite/load.js";
import type { Suite } from "../../../engines/suite/model.js";
import type { RunOptions } from "../../../engines/suite/run/options.js";
import { checkFilters, selectTests } from "../../../engines/suite/run/select.js";
import { findServer } from "../../../services/config/config.js";
import { serverBlock } from "../../../wire/target/server-block.js";
import type { Target } from "../../../wire/target/target.js";
import type { Workspace } from "../workspace.js";
import { suitePath } from "./suite-files.js";

export type Scope = { of: "all" } | { of: "failed" } | { of: "file"; file: string; testId?: string };

export interface TestRequest extends RunOptions {
  scope: Scope;
  /** In place of each file's server. */
  serverId?: string;
  /** The open server whose secrets stand in for unset variables, in the files that were written from it. */
  secretsOf?: string;
  /** Unsaved text. It runs instead of its file, so that what the user sees is what runs. */
  drafts?: { file: string; text: string }[];
}

/** A file, and what to keep of it once it is read. */
interface Part {
  file: string;
  narrow?(suite: Suite): Suite;
}

/** Starts a run as `mcp-workbench run` would make it, with the config's defaults. Returns its id. */
export function runTests(workspace: Workspace, request: TestRequest): string {
  const { project, config, connectOptions, assertions, servers, runs, redactor } = workspace;
  const {
    scope,
    serverId,
    secretsOf,
    drafts = [],
    tags,
    ids,
    timeoutMs = connectOptions.timeoutMs,
    ...options
  } = request;
  const target = serverId === undefined ? undefined : servers.get(serverId).target;
  const open = servers.all.find(({ id }) => id === secretsOf)?.plan.target;
  const earlier = runs.latest({ kind: "tests" })?.report;
  return runs.start({ kind: "tests" }, async (controls) => {
    const parts = await partsOf(scope, config.suites ?? ["."], earlier);
    const input: SuiteInput = {
      ...{ ...connectOptions, ...options, timeoutMs, assertions, target, ...controls },
      // A test that is picked by name ignores the filters.
      ...(parts.some(({ narrow }) => narrow) ? {} : { tags, ids }),
      // The minimum counts all files, so it says nothing of one file or of a rerun.
      ...(scope.of !== "all" && { coverage: false, minCoverage: 0 }),
      read: (reading) =>
        forAll(parts, ({ file, narrow = (suite: Suite): Suite => suite }) => {
          const name = project.nameOf(suitePath(project, file));
          const draft = drafts.find((each) => each.file === name);
          const suite = narrow(draft ? parseSuite(draft.text, name, reading) : loadSuite(name, reading));
          return open ? withSecretsOf(open, suite) : suite;
        }),
      adjustTarget: (each) => (each === target ? each : servers.prepare(each)),
      findServer: (name) => findServer(name, { config, redactor }),
    };
    return runCheck("suite", input, { config });
  }).id;
}

/** The whole `server` must match, so that a secret goes nowhere but where the user sent it. */
function withSecretsOf(target: Target, suite: Suite): Suite {
  const { server, variables } = serverBlock(target);
  const isLacking = [...variables.keys()].some((name) => !process.env[name]);
  if (!isLacking || !suite.server || !jsonEqual(suite.server.written, server)) return suite;
  return { ...suite, server: { ...suite.server, fill: () => () => target } };
}

async function partsOf(scope: Scope, paths: string[], earlier: Report | undefined): Promise<Part[]> {
  if (scope.of === "all") return (await findSuites(paths)).map((file) => ({ file }));
  if (scope.of === "failed") return failedParts(earlier);
  const { file, testId } = scope;
  return [{ file, narrow: testId === undefined ? undefined : (suite) => only(suite, [testId]) }];
}

function failedParts(report: Report | undefined): Part[] {
  const failed = report?.tests.filter(isFailure) ?? [];
  if (failed.length === 0) throw usageProblem("No test failed in the last run.");
  const files = new Map(report?.suites.map(({ name, file }) => [name, file]));
  return [...groupBy(failed, ({ suite }) => files.get(suite) ?? suite)].map(([file, tests]) => ({
    file,
    narrow(suite) {
      const [ids, known] = [tests.map(({ testId }) => testId), new Set(suite.tests.map(({ id }) => id))];
      // What failed may be the connection or a setup step, and with it the whole file.
      return ids.every((id) => known.has(id)) ? only(suite, ids) : suite;
    },
  }));
}

/** Those tests and what they need. The `ids` option would also pick tests with the same ids in other files. */
function only(suite: Suite, ids: string[]): Suite {
  checkFilters([suite], { ids });
  const selected = selectTests(suite, { ids });
  return { ...suite, tests: suite.tests.filter((test) => selected.has(test)) };
}

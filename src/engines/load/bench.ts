import { basename } from "node:path";
import { isProblem, Problem } from "../../base/report/problem.js";
import { type Report, unreachableTest } from "../../base/report/report.js";
import { connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { closeCheckingForCrash } from "../../services/client/crash.js";
import { type Invocation, toolArguments } from "../../services/client/invocation.js";
import { declares } from "../../wire/protocol/methods.js";
import type { Target } from "../../wire/target/target.js";
import type { Suite } from "../suite/index.js";
import { LoadRun } from "./load-run.js";
import type { BenchSuiteOptions, BenchToolOptions } from "./options.js";
import { suiteWorkload, toolWorkload } from "./workload.js";

// Nothing looks back at the frames of a tool's calls, and keeping them makes the garbage collector pause the run.
const LOG_BYTES = 16 * 1024;

/**
 * Calls one tool again and again, and measures. A server that cannot be reached is in the Report; a bad option is thrown.
 */
export async function benchTool(target: Target, tool: Invocation, options: BenchToolOptions = {}): Promise<Report> {
  const run = new LoadRun(tool.name, "", options);
  options.redactor?.addData(options.fixtures?.elicitation);
  const connectOptions = { ...options, limits: { logBytes: LOG_BYTES, ...options.limits } };
  let connection: Connection;
  try {
    connection = await connect(target, connectOptions);
  } catch (error) {
    if (!isProblem(error) || !error.data.unreachable || options.signal?.aborted) throw error;
    return run.report([unreachableTest(run.suite.name, error.data)], []);
  }
  run.connected(connection);
  try {
    if (options.logLevel && declares(connection.info.serverCapabilities, "logging"))
      await connection.setLogLevel(options.logLevel);
    await run.measure(toolWorkload(connection, tool.name, await toolArguments(connection, tool)));
    return await run.report([], await closeCheckingForCrash(connection, target, connectOptions));
  } catch (error) {
    throw isProblem(error) && error.code !== "usage" ? new Problem(await connection.withStderr(error.data, 0)) : error;
  } finally {
    await connection.close();
  }
}

/** Runs a suite's tests again and again between its setup and its teardown, and measures. */
export async function benchSuite(suite: Suite, options: BenchSuiteOptions = {}): Promise<Report> {
  const { repeatSuite } = await import("../suite/run/repeat.js");
  const run = new LoadRun(basename(suite.file), suite.file, options);
  const { tests, findings } = await repeatSuite(
    suite,
    {
      ...options,
      concurrency: run.plan.concurrency,
      onEvent: undefined,
      onConnecting: () => run.connecting(),
      onConnected: (connection) => run.connected(connection),
    },
    (repetition) => run.measure(suiteWorkload(repetition)),
  );
  return run.report(tests, findings);
}

import { basename } from "node:path";
import { mergeFindings } from "../../base/report/finding.js";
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
import { Marks } from "./marks.js";
import type { BenchSuiteOptions, BenchToolOptions } from "./options.js";
import { spread, suiteWorkload, toolWorkload, type Workload } from "./workload.js";

// Nothing looks back at the frames of a tool's calls, and keeping them makes the garbage collector pause the run.
const LOG_BYTES = 16 * 1024;

/**
 * Calls one tool again and again, and measures. A server that cannot be reached is in the Report; a bad option is thrown.
 */
export async function benchTool(target: Target, tool: Invocation, options: BenchToolOptions = {}): Promise<Report> {
  const run = new LoadRun(tool.name, "", options);
  options.redactor?.addData(options.fixtures?.elicitation);
  const connectOptions = { ...options, limits: { logBytes: LOG_BYTES, ...options.limits } };
  const connections: Connection[] = [];
  try {
    while (connections.length < run.plan.connections) {
      const connection = await connect(target, connectOptions);
      connections.push(connection);
      run.connected(connection);
      if (options.logLevel && declares(connection.info.serverCapabilities, "logging"))
        await connection.setLogLevel(options.logLevel);
    }
    const args = await toolArguments(connections[0] as Connection, tool);
    // Listing now keeps it out of the first call's latency.
    await Promise.all(connections.slice(1).map((connection) => connection.list("tools")));
    const marks = Marks.in(args);
    await run.measure(spread(connections.map((connection) => toolWorkload(connection, tool.name, args, marks))));
    const findings = await Promise.all(connections.map((each) => closeCheckingForCrash(each, target, connectOptions)));
    return await run.report([], mergeFindings(findings.flat()));
  } catch (error) {
    if (!isProblem(error) || error.code === "usage") throw error;
    if (error.data.unreachable && !options.signal?.aborted)
      return await run.report([unreachableTest(run.suite.name, error.data)], []);
    throw connections[0] ? new Problem(await connections[0].withStderr(error.data, 0)) : error;
  } finally {
    await Promise.all(connections.map((connection) => connection.close()));
  }
}

/** Runs a suite's tests again and again between its setup and its teardown, and measures. */
export async function benchSuite(suite: Suite, options: BenchSuiteOptions = {}): Promise<Report> {
  const { repeatSuite } = await import("../suite/run/repeat.js");
  const run = new LoadRun(basename(suite.file), suite.file, options);
  const runOptions = {
    ...options,
    concurrency: run.plan.concurrency,
    onEvent: undefined,
    onConnecting: () => run.connecting(),
    onConnected: (connection: Connection) => run.connected(connection),
  };
  const workloads: Workload[] = [];
  const results: Pick<Report, "tests" | "findings">[] = [];
  // Each client is set up, and stays so while the next one joins.
  const join = async (): Promise<void> => {
    const result = await repeatSuite(suite, runOptions, (repetition) =>
      workloads.push(suiteWorkload(repetition)) < run.plan.connections ? join() : run.measure(spread(workloads)),
    );
    results.push(result);
  };
  await join();
  return run.report(
    results.flatMap(({ tests }) => tests),
    mergeFindings(results.flatMap(({ findings }) => findings)),
  );
}

import { readText } from "../../base/files/read-text.js";
import { advice } from "../../base/report/advice.js";
import { isProblem, Problem, usageProblem } from "../../base/report/problem.js";
import { buildReport, type Report, roundTime, unreachableTest } from "../../base/report/report.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import { STATELESS } from "../../wire/protocol/revisions.js";
import { describeTarget, isHttpTarget, type Target } from "../../wire/target/target.js";
import { type LintInput, type LintOptions, lintContract, SERVER_TEST } from "./lint-contract.js";
import type { ObserveOptions } from "./live/observe.js";
import { refuseMistakes, select } from "./selection.js";

export type LintServerOptions = LintOptions & ConnectOptions & Pick<ObserveOptions, "toolArguments">;

const OF_OTHER_LISTS = /\b(?:prompts|resources(?:\/templates)?)\/list\b/;

/** Lists a server, and calls no tool except through a live host. A server that cannot be listed is an error in the Report. */
export async function lintServer(target: Target, options: LintServerOptions = {}): Promise<Report> {
  await refuseMistakes(options);
  const startedAt = performance.now();
  const suite = { name: describeTarget(target), file: isHttpTarget(target) ? target.url : "" };
  const [{ connect }, { definitionsOf }] = await Promise.all([
    import("../../services/client/connect.js"),
    import("../contract/take.js"),
  ]);
  let subject: LintInput;
  try {
    const connection = await connect(target, { ...options, apps: !options.plainHost });
    const contract = await definitionsOf(connection).finally(() => connection.close());
    const { transport, protocolVersion, serverInfo } = connection.info;
    const reached = { ...suite, transport, protocolVersion, serverInfo };
    // The other lists are read only for their text. Their faults are conformance's to report.
    const wireFindings = connection.unmaskedFindings.filter(({ message }) => !OF_OTHER_LISTS.test(message));
    subject = { contract, suite: reached, startedAt, wireFindings };
    subject = await withObservations(subject, target, options);
  } catch (error) {
    if (!isProblem(error) || error.code === "usage") throw error;
    const test = unreachableTest(suite.name, error.data);
    const tests = [error.data.unreachable ? test : { ...test, testId: SERVER_TEST }];
    const durationMs = roundTime(performance.now() - startedAt);
    return buildReport({ kind: "lint", durationMs, suites: [{ ...suite, durationMs }], tests, findings: [] });
  }
  return lintContract(subject, select(options), options);
}

/** Adds what takes further connections: whether the server has a handshake, and what the live hosts do. */
export async function withObservations(
  listed: LintInput,
  target: Target,
  options: LintServerOptions,
): Promise<LintInput> {
  const isInDoubt =
    listed.contract.protocolVersion === STATELESS &&
    !listed.hasHandshake &&
    (options.protocolVersion ?? "auto") === "auto";
  const isRefused = isInDoubt && (await (await import("../contract/revisions.js")).refusesHandshake(target, options));
  const subject = isRefused ? { ...listed, contract: { ...listed.contract, revisions: [STATELESS] } } : listed;
  if (!options.live?.length) return subject;
  const { observeHosts } = await import("./live/observe-hosts.js");
  return { ...subject, observations: await observeHosts(subject, target, options) };
}

/** The same for any file that `readContract` reads. Each finding has its place in the file. */
export async function lintSnapshot(file: string, options: LintOptions = {}): Promise<Report> {
  if (options.live?.length) throw usageProblem(advice`{live} needs a server, and a snapshot was given.`);
  const selection = select(options);
  const startedAt = performance.now();
  const [{ contractIn }, { parseJsonDocument }] = await Promise.all([
    import("../contract/read.js"),
    import("../../base/files/json-document.js"),
  ]);
  const document = parseJsonDocument(readText(file), file);
  const contract = contractIn(document);
  if (contract.unknown?.includes("tools")) {
    const message = `${file} has no tools to check: tools/list failed when it was taken.`;
    throw new Problem({ code: "file", message, help: "Fix the server, and take the snapshot again." });
  }
  const { protocolVersion, serverName } = contract;
  const suite = { name: file, file, protocolVersion, serverInfo: serverName ? { name: serverName } : undefined };
  return lintContract({ contract, suite, startedAt, document }, selection, options);
}

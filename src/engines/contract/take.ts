import { stringifyJson } from "../../base/json/codec.js";
import { type JsonObject, textAt } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { isProblem, Problem, type ProblemCode, type ProblemData } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import type { Listing } from "../../services/client/catalogue.js";
import { type ConnectOptions, connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import { declaresApps, isAppTool } from "../../wire/protocol/apps.js";
import { declares, LIST_NAMES, type ListName } from "../../wire/protocol/methods.js";
import { isRevision } from "../../wire/protocol/revisions.js";
import type { Target } from "../../wire/target/target.js";
import { isBusyStatus } from "../../wire/transport/http-problem.js";
import { holdingServer } from "../../wire/transport/started/holds.js";
import { CONTRACT_VERSION, type Contract, normalizeContract } from "./contract.js";
import { findRevisions, type RevisionSupport, revisionsShownBy } from "./revisions.js";
import { takeViews } from "./views.js";

// Another try may end differently, and a guess would show as a change of the contract.
const NOT_THE_LISTS_FAULT: ProblemCode[] = ["limit", "cancelled", "timeout", "network", "auth", "session-expired"];

export interface ContractOptions extends ConnectOptions {
  /** Do not declare the MCP Apps extension. */
  plainHost?: boolean;
  /**
   * Whether to find every revision, which takes up to four more connections. The default, unless one is named.
   * `false` also saves the connection that finds `plainTools`.
   */
  findsRevisions?: boolean;
  /** Gets what the wire rules noticed while the lists were read, and why any is unknown. */
  onFindings?(findings: Finding[]): void;
}

/** Reads a server's whole contract, sorted. It calls no tool. A list that the server fails to give is `unknown`. */
export function takeContract(target: Target, options: ContractOptions = {}): Promise<Contract> {
  return holdingServer(target, () => wholeContract(target, options));
}

async function wholeContract(target: Target, options: ContractOptions): Promise<Contract> {
  const { findsRevisions = !isRevision(options.protocolVersion) } = options;
  const connection = await connect(target, { ...options, apps: !options.plainHost });
  const contract = aboutServer(connection);
  let unknown: Finding[] = [];
  let shown: RevisionSupport | undefined;
  try {
    unknown = (await addLists(contract, connection)).map(unknownFinding);
    if (contract.apps) contract.views = await takeViews(connection, contract.tools);
    if (findsRevisions) shown = await revisionsShownBy(connection, options);
  } finally {
    await connection.close();
    options.onFindings?.([...connection.findings, ...masked(unknown, connection.log.redactor)]);
  }
  const revisions = shown && (await findRevisions(target, options, shown));
  const hasApps = contract.apps && contract.tools.some(isAppTool);
  const plainTools = hasApps && options.findsRevisions !== false ? await plainToolsOf(target, options) : undefined;
  const whole = normalizeContract({ ...contract, revisions, plainTools });
  const isSame = whole.plainTools && stringifyJson(whole.plainTools) === stringifyJson(whole.tools);
  return isSame ? { ...whole, plainTools: undefined } : whole;
}

/** So that the contract can be compared with one that was taken without the extension. A server may refuse that client. */
async function plainToolsOf(target: Target, options: ContractOptions): Promise<JsonObject[] | undefined> {
  let connection: Connection | undefined;
  try {
    connection = await connect(target, { ...options, apps: false });
    return (await toolContractOf(connection)).tools;
  } catch (error) {
    if (!isProblem(error) || NOT_THE_LISTS_FAULT.includes(error.code)) throw error;
    return undefined;
  } finally {
    await connection?.close();
  }
}

/** What the server says about itself, and its tools in its own order. */
export async function toolContractOf(connection: Connection): Promise<Contract> {
  const { items, firstPage, problem } = await readList(connection, "tools");
  if (problem) throw new Problem(problem);
  return { ...aboutServer(connection), tools: items, firstPage };
}

/** The same with the other lists, as far as the server gives them. One that it fails to finish is `unknown`. */
export async function definitionsOf(connection: Connection): Promise<Contract> {
  const contract = await toolContractOf(connection);
  for (const name of LIST_NAMES.filter((each) => each !== "tools")) {
    const { items, problem } = await connection.list(name);
    if (problem?.code === "cancelled") throw new Problem(problem);
    contract[name] = items;
    if (problem) contract.unknown = [...(contract.unknown ?? []), name];
  }
  return contract;
}

function aboutServer({ info }: Connection): Contract {
  return {
    contractVersion: CONTRACT_VERSION,
    serverName: textAt(info.serverInfo, "name") ?? null,
    protocolVersion: info.protocolVersion,
    apps: declaresApps(info.clientCapabilities) || undefined,
    capabilities: info.serverCapabilities,
    instructions: info.serverInstructions ?? null,
    tools: [],
  };
}

/** Fills in the lists, and returns why each of the others is unknown. It throws if that leaves nothing to record. */
async function addLists(contract: Contract, connection: Connection): Promise<ProblemData[]> {
  const problems: ProblemData[] = [];
  for (const name of LIST_NAMES) {
    const { items, problem, status } = await readList(connection, name);
    const isLost = connection.ended || problem?.code === "closed" || isBusyStatus(status);
    if (problem && (isLost || NOT_THE_LISTS_FAULT.includes(problem.code))) throw new Problem(problem);
    if (problem) {
      problems.push(problem);
      contract.unknown = [...(contract.unknown ?? []), name];
    } else contract[name] = items;
  }
  const { serverCapabilities } = connection.info;
  const hasAny = LIST_NAMES.some(
    (name) => contract[name] && !contract.unknown?.includes(name) && declares(serverCapabilities, name),
  );
  if (problems[0] && !hasAny && !contract.resourceTemplates?.length) throw new Problem(problems[0]);
  return problems;
}

async function readList(connection: Connection, name: ListName): Promise<Listing> {
  const { mark } = connection.log;
  const { problem, ...listing } = await connection.list(name);
  return { ...listing, problem: problem && (await connection.withStderr(problem, mark)) };
}

function unknownFinding({ message, evidence }: ProblemData): Finding {
  const help = "The list is recorded as unknown, so diff cannot compare it. Serve it, or stop declaring it.";
  return { rule: "contract/list-unknown", level: "warning", message, help, evidence, count: 1 };
}

import { type JsonObject, textAt } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import { Problem } from "../../base/report/problem.js";
import { type ConnectOptions, connect } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import type { ListName } from "../../wire/protocol/methods.js";
import { isRevision } from "../../wire/protocol/revisions.js";
import type { Target } from "../../wire/target/target.js";
import { holdingServer } from "../../wire/transport/started/holds.js";
import { CONTRACT_VERSION, type Contract, normalizeContract } from "./contract.js";
import { findRevisions, type RevisionSupport, revisionsShownBy } from "./revisions.js";

export interface ContractOptions extends ConnectOptions {
  /** Whether to find every revision, which takes up to four more connections. The default, unless one is named. */
  findsRevisions?: boolean;
  /** Gets what the wire rules noticed while the lists were read. */
  onFindings?(findings: Finding[]): void;
}

/** Reads a server's whole contract, sorted. It calls no tool, and throws if a list is incomplete. */
export function takeContract(target: Target, options: ContractOptions = {}): Promise<Contract> {
  return holdingServer(target, () => wholeContract(target, options));
}

async function wholeContract(target: Target, options: ContractOptions): Promise<Contract> {
  const { findsRevisions = !isRevision(options.protocolVersion) } = options;
  const connection = await connect(target, options);
  let contract: Contract;
  let shown: RevisionSupport | undefined;
  try {
    contract = await toolContractOf(connection);
    for (const name of ["prompts", "resources", "resourceTemplates"] as const) {
      contract[name] = await wholeList(connection, name);
    }
    if (findsRevisions) shown = await revisionsShownBy(connection, options);
  } finally {
    await connection.close();
    options.onFindings?.(connection.findings);
  }
  const revisions = shown && (await findRevisions(target, options, shown));
  return normalizeContract({ ...contract, revisions });
}

/** What the server says about itself, and its tools in its own order. */
export async function toolContractOf(connection: Connection): Promise<Contract> {
  const { serverInfo, protocolVersion, serverCapabilities, serverInstructions } = connection.info;
  return {
    contractVersion: CONTRACT_VERSION,
    serverName: textAt(serverInfo, "name") ?? null,
    protocolVersion,
    capabilities: serverCapabilities,
    instructions: serverInstructions ?? null,
    tools: await wholeList(connection, "tools"),
  };
}

async function wholeList(connection: Connection, name: ListName): Promise<JsonObject[]> {
  const { mark } = connection.log;
  const { items, problem } = await connection.list(name);
  if (problem) throw new Problem(await connection.withStderr(problem, mark));
  return items;
}

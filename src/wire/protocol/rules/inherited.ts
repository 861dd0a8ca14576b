import type { FindingDetails, Rule } from "../../../base/report/finding.js";
import type { TransportName } from "../../target/target.js";
import type { RuleId } from "./index.js";

/** A fault that any server built on an official SDK shows, and that the SDK has no setting for. */
interface Symptom {
  rule: RuleId;
  /** These three distinguish it from other ways to break the rule. */
  message: RegExp;
  evidence?: RegExp;
  transport?: TransportName;
  sdks: string[];
}

const [TS_1, TS_2, GO, RUST, JAVA] = ["TypeScript 1", "TypeScript 2", "Go", "Rust", "Java"];
const [MCP_1, MCP_2, FASTMCP_3, FASTMCP_4] = ["Python mcp 1", "Python mcp 2", "Python fastmcp 3", "Python fastmcp 4"];

/**
 * A server's SDK cannot be told from outside, so the symptom decides. Nothing that exposes data belongs here.
 * test/interop/stock-servers.test.ts holds this table to what the SDKs do.
 */
export const SYMPTOMS: Symptom[] = [
  { rule: "jsonrpc/batch-received", message: /got no answer/, sdks: [TS_1, TS_2, MCP_1, MCP_2, FASTMCP_3, FASTMCP_4] },
  {
    rule: "jsonrpc/batch-received",
    message: /with (?:HTTP 400|error -32600)/,
    sdks: [MCP_1, MCP_2, FASTMCP_3, FASTMCP_4, RUST, JAVA],
  },
  { rule: "jsonrpc/method-not-found", message: /with error -32602/, sdks: [MCP_1, FASTMCP_3] },
  {
    rule: "jsonrpc/request-answered",
    message: /with HTTP 400\./,
    evidence: /JSON RPC not handled: ".*" unsupported/,
    sdks: [GO],
  },
  // These two SDKs shut down in good order on a line that they cannot read. Any other exit is a crash.
  { rule: "jsonrpc/parse-error", message: /ended the server/, evidence: /invalid character '\]' looking/, sdks: [GO] },
  { rule: "jsonrpc/parse-error", message: /ended the server/, evidence: /exited with code 0\b/, sdks: [JAVA] },
  { rule: "jsonrpc/batch-received", message: /ended the server/, evidence: /exited with code 0\b/, sdks: [JAVA] },
  { rule: "jsonrpc/parse-error", message: /with HTTP 400\./, sdks: [GO, JAVA] },
  {
    rule: "jsonrpc/invalid-request",
    message: /ended the server/,
    evidence: /unmarshaling jsonrpc message/,
    sdks: [GO],
  },
  { rule: "jsonrpc/invalid-request", message: /with HTTP 400\./, sdks: [GO] },
  { rule: "jsonrpc/invalid-request", message: /HTTP 400 and error -32700/, sdks: [TS_1] },
  { rule: "jsonrpc/invalid-request", message: /HTTP 400 and error -32602/, sdks: [MCP_1, FASTMCP_3] },
  { rule: "jsonrpc/invalid-request", message: /with error -32601/, sdks: [JAVA] },
  { rule: "http/event-id-unique", message: /^The session id/, sdks: [JAVA] },
  { rule: "headers/version-invalid-400", message: /with a result/, sdks: [JAVA] },
  { rule: "versioning/unsupported-rejected", message: /with a result/, transport: "stdio", sdks: [TS_2] },
  { rule: "discover/server-info", message: /^A result has no/, sdks: [RUST] },
  { rule: "resources/not-found-legacy", message: /with error -32602/, sdks: [TS_1, TS_2, MCP_2, FASTMCP_4, GO] },
  { rule: "resources/not-found-legacy", message: /with error 0\./, sdks: [MCP_1] },
  { rule: "prompts/unknown-name", message: /with error 0\./, sdks: [MCP_1, FASTMCP_3] },
  { rule: "prompts/missing-argument", message: /with error 0\./, sdks: [MCP_1, FASTMCP_3] },
  { rule: "logging/capability", message: /does not declare "logging"/, sdks: [MCP_1, MCP_2, FASTMCP_3] },
  { rule: "logging/invalid-level", message: /with a result/, sdks: [GO, JAVA] },
  { rule: "logging/invalid-level", message: /with error -32603/, sdks: [TS_1] },
];

/** The same for servers with tasks, which test/interop/tasks.test.ts runs. */
export const TASK_SYMPTOMS: Symptom[] = [
  { rule: "tasks/shape", message: /\/ttl is missing/, sdks: [MCP_1] },
  { rule: "tasks/support", message: /with isError/, sdks: [TS_1, MCP_1] },
  { rule: "tasks/forbidden", message: /with error -32602/, sdks: [TS_1] },
  { rule: "tasks/forbidden", message: /with a result/, sdks: [MCP_1] },
  { rule: "tasks/list", message: /unknown cursor was answered with a result/, sdks: [MCP_1] },
];

type Seen = Pick<FindingDetails, "message" | "evidence">;

export function symptomOf(
  rule: string,
  { message, evidence = [] }: Seen,
  transport: TransportName,
): Symptom | undefined {
  return (rule.startsWith("tasks/") ? TASK_SYMPTOMS : SYMPTOMS).find(
    (each) =>
      each.rule === rule &&
      each.message.test(message) &&
      (each.transport ?? transport) === transport &&
      (!each.evidence || evidence.some(({ text }) => each.evidence?.test(text))),
  );
}

/** The rule as it applies to one finding. Hosts tolerate an inherited fault, so it is not an error. */
export function withInheritance(rule: Rule, seen: Seen, transport: TransportName): Rule {
  const symptom = symptomOf(rule.id, seen, transport);
  return symptom ? { ...rule, level: rule.level === "error" ? "warning" : rule.level, inherited: symptom.sdks } : rule;
}

import { setTimeout as sleep } from "node:timers/promises";
import { leavesOf } from "../../../base/json/leaves.js";
import { type Json, type JsonObject, textAt } from "../../../base/json/value.js";
import type { Problem } from "../../../base/report/problem.js";
import { rpcErrorOf } from "../answers.js";
import type { Connection } from "../connection.js";
import { errorText } from "../ending.js";
import { FAILURES, SLIPS, typeByMessage } from "./runtime-messages.js";
import { exceptionsIn } from "./stack-traces.js";
import type { Thrown } from "./thrown.js";

/** An exception that the author did not raise on purpose. */
export interface Uncaught extends Thrown {
  /** The SDK withheld it and no trace was seen, so it may have been a refusal after all. */
  isHidden?: boolean;
}

interface Answered {
  result?: JsonObject;
  failure?: Problem;
  connection: Connection;
  /** The traffic log's position before the call. */
  mark: number;
}

const PYTHON_PREFIX = /^Error (?:calling|executing) tool \S+: /;
// What SDKs, catch-all handlers and database drivers put before a message.
const PREFIXES =
  /^(?:Error (?:calling|executing) tool \S+: |An error occurred invoking '[^']*': |Error invoking method: \w+\s+|MCP error -?\d+: |(?:Internal|Unexpected) error: |[\w.]*(?:Error|Exception|ERROR): |SQLITE_\w+: |SQL logic error: |SQLite Error \d+: '|\([\w.]+Error\) )+/;
// All that the C# SDK, the Python SDK 2 and FastMCP with mask_error_details say of an exception.
const WITHHELD = /^(?:Error (?:calling|executing) tool [^\s:]+|An error occurred(?: invoking '[^']*')?\.)$/;
const APOLOGY =
  /\binternal\b.*\berror|unexpected (?:error|exception)|went wrong|unknown error|^(?:tool )?(?:error|failed)\W*$/i;
const ERROR_IN_SUCCESS = /^\W{0,8}error\b/i;
// A failure of the network, of a file or of validation is not among these.
const PROGRAMMING_ERROR =
  /^(?:(?:ZeroDivision|Key|Index|Type|Attribute|Name|UnboundLocal|Value|Overflow|Recursion|Assertion|Unicode\w+|Programming|Integrity|JSONDecode|Statistics|Pattern)Error|error|StopIteration|InvalidOperation|DivisionByZero|panic)$/;
const NEVER_THROWN =
  /^(?:ReferenceError|(?:NullPointer|NullReference|ClassCast|InvalidCast|\w+IndexOutOfBounds)Exception)$/;
// Python's own way to refuse a value that is not in an enum, or that cannot be a path.
const STOCK_REFUSAL = /is not a valid \w+$|null (?:byte|character)/;
const TRACE_WAITS_MS = [5, 15, 30];

/** The programming error that a tool call ran into, if its answer or the server's stderr shows one. */
export async function uncaughtDuring(seen: Answered, args: Json | undefined): Promise<Uncaught | undefined> {
  const { result, failure, connection } = seen;
  const said = result ? errorText(result) : textAt(rpcErrorOf(failure), "message");
  if (result && result.isError !== true && !ERROR_IN_SUCCESS.test(said ?? "")) return undefined;
  const judge = async (): Promise<Uncaught | undefined> => uncaughtIn(said, await stderrOf(seen), args);
  let found = await judge();
  // .NET logs from another thread, so its trace may follow the answer.
  for (const wait of connection.info.transport === "stdio" ? TRACE_WAITS_MS : []) {
    if (found?.isHidden) found = await sleep(wait).then(judge);
  }
  return found;
}

/** The same from text: the error in the answer, or undefined if none came, and the stderr of that time. */
export function uncaughtIn(said: string | undefined, stderr: string, args?: Json): Uncaught | undefined {
  const traced = exceptionsIn(`${stderr}\n\n${said ?? ""}`).filter((each) => !isSdkWrapper(each));
  const last = traced.at(-1);
  if (said === undefined) return last && isBug(last) ? last : undefined;
  const message = said.trim().replace(PREFIXES, "");
  const isWithheld = WITHHELD.test(said.trim());
  // Any other trace is of something that the tool caught and explained, or of another call.
  const isPassedOn = (thrown: Thrown): boolean => startAlike(message, thrown.message) || exceptionsIn(said).length > 0;
  const cause = last && (isWithheld || APOLOGY.test(said) || isPassedOn(last)) ? last : undefined;
  if (cause && isBug(cause)) return cause;
  const given = [...leavesOf(args)].map(({ value }) => String(value));
  const slip = given.some((text) => typeByMessage(SLIPS, text)) ? undefined : typeByMessage(SLIPS, message);
  if (slip) return traced.find((each) => typeByMessage(SLIPS, each.message)) ?? { ...slip, message };
  if (cause?.origin === "author" || (cause && isWithheld)) return undefined;
  if (isWithheld) return { message: said, isHidden: true };
  const failure = typeByMessage(FAILURES, message) ?? (PYTHON_PREFIX.test(said) && terseFailure(message, given));
  return failure ? (cause ?? { ...failure, message }) : undefined;
}

/** To explain a failure, and not to judge it: the programming error, or else whatever the server last traced. */
export async function exceptionDuring(seen: Answered, args: Json | undefined): Promise<Thrown | undefined> {
  const uncaught = await uncaughtDuring(seen, args);
  return uncaught && !uncaught.isHidden ? uncaught : lastException(await stderrOf(seen));
}

export function lastException(stderr: string): Thrown | undefined {
  return exceptionsIn(`${stderr}\n`).findLast((each) => !isSdkWrapper(each));
}

async function stderrOf({ connection, mark }: Answered): Promise<string> {
  await connection.stderrSince(mark);
  return connection.log
    .since(mark)
    .flatMap((entry) => (entry.kind === "stderr" ? entry.text : []))
    .join("\n");
}

function isSdkWrapper({ type = "", message }: Thrown): boolean {
  return type.endsWith("ToolError") && /^Error (?:calling|executing) tool/.test(message);
}

function isBug({ type = "", message, origin }: Thrown): boolean {
  if (origin === "author" || STOCK_REFUSAL.test(message)) return false;
  if (origin === "runtime" ? PROGRAMMING_ERROR.test(type) : NEVER_THROWN.test(type)) return true;
  const bare = message.replace(PREFIXES, "");
  if (type === "ZeroDivisionError" || (type === "KeyError" && terseFailure(bare, []))) return true;
  return (typeByMessage(SLIPS, bare) ?? typeByMessage(FAILURES, bare)) !== undefined;
}

/** Messages that are a runtime's only in Python. That of a KeyError is the key alone, where an author writes a sentence. */
function terseFailure(message: string, given: string[]): { type: string } | undefined {
  if (message === "division by zero") return { type: "ZeroDivisionError" };
  const key = /^(['"])(.*)\1$/.exec(message)?.[2];
  const isKey = key === undefined ? /^(?:-?\d+|None)$/.test(message) : !key.includes(" ") || given.includes(key);
  return isKey ? { type: "KeyError" } : undefined;
}

/** A log may wrap a message anywhere, cut it short, or run it into its next line. */
function startAlike(said: string, logged: string): boolean {
  const [a = "", b = ""] = [said, logged].map((text) => text.replace(/\s+/g, "").slice(0, 40));
  return a.startsWith(b) || (a !== "" && b.startsWith(a));
}

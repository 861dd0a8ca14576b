// Assertions that the server turns a client away, which it may do at the handshake or at the request.

import { integer, name, oneOrMore } from "../../../base/files/shape/shape.js";
import { textAt } from "../../../base/json/value.js";
import { isProblem, type Problem } from "../../../base/report/problem.js";
import { readFrame, type TrafficEntry } from "../../../wire/trace/events.js";
import type { TrafficLog } from "../../../wire/trace/traffic-log.js";
import type { Test } from "../model.js";
import { type Check, type CheckResult, checkResult, kind, type Observation } from "./check.js";

/** A connection that could not be made. */
export interface Unconnected {
  failure: Problem;
  log?: TrafficLog;
}

/** A check that can also judge a test that got no connection. */
export type AccessCheck = Check & { unconnected?(seen: Unconnected): CheckResult };

const status = integer(100).map((code, at) => (code < 600 ? code : at.fail(`${code} is not an HTTP status.`)));

export const httpStatus = kind(
  "The HTTP status of the answer to the request, or of the refusal to connect.",
  { equals: oneOrMore(status).describe("A status, or a list of which any will do.") },
  ({ equals }, at) => {
    if (equals.length === 0) at.child("equals").fail("Name at least one status.");
    const judge = (actual: number | undefined, failure?: Problem): CheckResult =>
      checkResult(actual !== undefined && equals.includes(actual), actual, () => ({
        message: `Expected HTTP ${equals.join(" or ")}, ${actual ? `got ${actual}.` : "but the answer did not come over HTTP."}${failure ? ` ${failure.message}` : ""}`,
      }));
    return Object.assign((seen: Observation) => judge(statusOf(seen), seen.failure), {
      unconnected: (seen: Unconnected) => judge(refusalStatus(seen), seen.failure),
    });
  },
);

export const connectionRefused = kind(
  "The server refuses the connection: with HTTP 401 or 403, an error, or by exiting with the message.",
  { message: name.describe("Text that the server's answer or its stderr contains.").optional() },
  ({ message }) =>
    Object.assign(
      () => ({ passed: false, message: "Expected the server to refuse the connection, but it accepted it." }),
      {
        unconnected({ failure, log }: Unconnected): CheckResult {
          // A server that is down or broken refuses everyone, which shows nothing about this client.
          const isMeant =
            failure.code === "rpc-error" ||
            (failure.code === "auth" && refusalStatus({ failure, log }) !== undefined) ||
            (message !== undefined && isProblem(failure, "closed", "http"));
          const hasMessage = message === undefined || saidBy(log, failure).some((text) => text.includes(message));
          return checkResult(isMeant && hasMessage, failure.message, () => ({
            message: `Expected the server to refuse the connection${isMeant ? ` with "${message}"` : " on purpose"}. ${failure.message}`,
            help: isMeant ? undefined : "If this is how it refuses, give the assertion the message that it prints.",
          }));
        },
      },
    ),
);

export function hasKind({ assertions }: Pick<Test, "assertions">, ...kinds: string[]): boolean {
  return assertions.some(({ written }) => kinds.includes(textAt(written, "kind") ?? ""));
}

export function isAboutAccess(test: Test): boolean {
  return hasKind(test, "httpStatus", "connectionRefused");
}

/** Whether the server itself ended the attempt to connect, so that there is something to judge. */
export function isAnswered(seen: Unconnected): boolean {
  return refusalStatus(seen) !== undefined || isProblem(seen.failure, "rpc-error", "closed");
}

/** The status of the exchange that carried the act. */
export function statusOf({ connection: { log }, mark, method }: Observation): number | undefined {
  const entries = log.since(mark);
  const request = entries.findLast((entry) => {
    const frame = entry.kind === "frame" && entry.from === "client" && readFrame(entry, log.limits.nesting);
    return !(frame instanceof Error) && textAt(frame, "method") === method;
  });
  return request?.kind === "frame" ? statusIn(log, entries, request.exchange) : undefined;
}

function refusalStatus({ failure, log }: Unconnected): number | undefined {
  if (!log || !isProblem(failure, "auth", "http", "rpc-error", "handshake")) return undefined;
  const entries = log.since(0);
  // After a refused POST, a GET only looks for the older transport.
  const methods = failure.code === "auth" ? ["POST", "GET"] : ["POST"];
  const requests = entries.filter((entry) => entry.kind === "http-request");
  const request = requests.findLast(({ method }) => methods.includes(method)) ?? requests.at(-1);
  const status = statusIn(log, entries, request?.exchange);
  return status !== undefined && status >= 400 ? status : undefined;
}

function statusIn(log: TrafficLog, entries: TrafficEntry[], exchange: number | undefined): number | undefined {
  const own = entries.filter((entry) => "exchange" in entry && entry.exchange === exchange);
  const status = own.findLast((entry) => entry.kind === "http-response")?.status;
  const hasToken = own.some(
    (entry) => entry.kind === "http-request" && entry.headers.some(([name]) => /^authorization$/i.test(name)),
  );
  // That 401 only began a sign-in, and it is the sign-in that failed.
  const signsIn = (): boolean =>
    log.since(0).some((entry) => entry.kind === "open" && "oauth" in entry.target && entry.target.oauth);
  return status === 401 && !hasToken && signsIn() ? undefined : status;
}

function saidBy(log: TrafficLog | undefined, { data }: Problem): string[] {
  const said = (log?.since(0) ?? []).flatMap((entry) =>
    entry.kind === "stderr" || (entry.kind === "frame" && entry.from === "server") ? entry.text : [],
  );
  const quoted = (data.evidence ?? []).filter(({ label }) => label === "body" || label === "www-authenticate");
  return [...said, ...quoted.map(({ text }) => text)];
}

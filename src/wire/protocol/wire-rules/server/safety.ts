import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { entriesOf, isObject, type Json, type Steps, someText, valueAt } from "../../../../base/json/value.js";
import { MASK } from "../../../../base/secrets/redact.js";
import { truncate } from "../../../../base/text/escape.js";
import { launchOf } from "../../../target/launch-of.js";
import type { Target } from "../../../target/target.js";
import type { Frame, Stamp } from "../../../trace/events.js";
import type { RuleId } from "../../rules/index.js";
import { type Arrival, type Check, type Exchange, headerIn, type Request, type RuleContext } from "../context.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";
import { type Credential, GivenCredentials } from "./given-credentials.js";

const LOG = "notifications/message";
const QUOTED_BEFORE = 120;
const QUOTED_LENGTH = 380;

// One frame, as each runtime prints it. In JSON inside text a line break is escaped, and in Express's page it is HTML.
const STACK_FRAME = new RegExp(
  [
    // JavaScript and Rust; the JVM; .NET
    String.raw`(?:  |\t|\\t|&nbsp;)at [^\n]{0,300}?(?:(?:\.[a-z]{2,3}|node:[\w/]{1,80}):\d+:\d+|\.(?:java|kt|scala):\d+\)|\.cs:line \d)`,
    String.raw`Traceback \(most recent call last\)|\.py\\?", line \d+, in `,
    String.raw`\.go:\d+ \+0x|\.rb:\d+:in |\.php\(\d+\): `,
  ].join("|"),
);

/** A part of what the server sent, and how a finding names it. */
interface Part {
  context: RuleContext & { frame: Frame & Stamp };
  root: Json;
  subject: string;
  kind: "result" | "error" | "log";
}

export interface SafetyCheck extends Check {
  /** The body of an HTTP error, if it is not a message. */
  refusal(body: Json, frame: Frame & Stamp, exchange: Exchange): void;
}

/** What a server must keep to itself: the credentials that it was given, and its stack traces. */
export function safetyRules(judge: Judge, conversation: Conversation, target: Target): SafetyCheck {
  const given = new GivenCredentials(target, !judge.recording);
  const ownFiles = scriptsOf(target);
  /** Credentials that the client sent outside a request: in an answer, or for a task. */
  const volunteered = new Set<Credential>();
  let lastAnswered: Request | undefined;
  let lastAuthorization: string | undefined;

  /** Echoing what it was sent in the call is not a leak. On stdio a notification may be about any recent call. */
  function wasSent(credential: Credential, { request }: RuleContext): boolean {
    const requests = request ? [request] : [...conversation.open.values(), lastAnswered];
    const holdsIt = (text: string): boolean => given.foundIn(text).includes(credential);
    return volunteered.has(credential) || requests.some((each) => someText(each?.params, holdsIt));
  }

  function report(id: RuleId, { context, root, subject }: Part, steps: Steps, complaint: string, quote: string): void {
    // As evidence, the frame itself would show a credential under `--show-secrets`, or be cut before the place.
    const frame = { ...context.frame, text: truncate(quote, QUOTED_LENGTH), parsed: undefined };
    const shown = steps.map((step) => (typeof step === "string" ? given.redactor.credentials(step) : step));
    judge.at(id, { ...context, frame }, { root, steps: shown }, subject, complaint);
  }

  function judgeCredentials(part: Part): void {
    const id = part.kind === "log" ? "safety/secret-in-log" : "safety/secret-in-result";
    // A masked trace no longer tells what the server was given.
    if (!given.isEmpty || !judge.recording) judge.rule(id, part.context);
    if (given.isEmpty) return;
    const told = new Set<Credential>();
    forEachText(part.root, [], (text, steps) => {
      for (const credential of given.foundIn(text)) {
        if (told.has(credential) || wasSent(credential, part.context)) continue;
        told.add(credential);
        const masked = given.redactor.text(text);
        const quote = masked.slice(Math.max(0, masked.indexOf(MASK) - QUOTED_BEFORE));
        report(id, part, steps, `holds the credential from ${credential.source}`, quote);
      }
    });
  }

  function judgeStack(part: Part): void {
    judge.rule("safety/stack-trace", part.context);
    if (!STACK_FRAME.test(part.context.frame.text)) return;
    let isTold = false;
    forEachText(part.root, [], (text, steps) => {
      // A tool may exist to read logs, so a successful result counts only if the trace is in the server's own file.
      const isOwn = part.kind !== "result" || ownFiles.some((file) => text.includes(file));
      if (isTold || !isOwn || !STACK_FRAME.test(text)) return;
      if (someText(part.context.request?.params, (sent) => STACK_FRAME.test(sent))) return;
      isTold = true;
      const masked = judge.log.redactor.text(given.redactor.credentials(text));
      const quote = masked.slice(Math.max(0, masked.search(STACK_FRAME) - QUOTED_BEFORE));
      report("safety/stack-trace", part, steps, "holds a stack trace", quote);
    });
  }

  function judgePart(part: Part): void {
    // A sign-in gives the server a token that the target does not have.
    const authorization = headerIn(part.context.exchange?.sentHeaders ?? [], "authorization");
    if (authorization && authorization !== lastAuthorization)
      given.add(["Authorization", authorization], "the header Authorization");
    lastAuthorization = authorization;
    judgeCredentials(part);
    judgeStack(part);
  }

  return {
    clientFrame(value) {
      if (given.isEmpty || value instanceof Error) return;
      const sent = valueAt(value, "result") ?? (valueAt(value, "params", "task") && valueAt(value, "params"));
      forEachText(sent ?? null, [], (text) => {
        for (const credential of given.foundIn(text)) volunteered.add(credential);
      });
    },
    message: (arrival) => judgePart(partOf(arrival)),
    answer({ request }) {
      lastAnswered = request;
    },
    refusal(root, frame, exchange) {
      const context = { revision: undefined, frame, exchange, request: exchange.request };
      judgePart({ context, root, subject: `the body of an HTTP ${exchange.status} answer`, kind: "error" });
    },
  };
}

function scriptsOf(server: Target): string[] {
  const target = launchOf(server);
  if (!target) return [];
  const scripts = (target.args ?? []).filter((argument) => /\.(?:[cm]?[jt]s|py)$/.test(argument));
  const files = scripts.map((script) => resolve(target.cwd ?? ".", script));
  // A frame of an ES module has a URL, with other slashes on Windows and %20 for a space.
  return files.flatMap((file) => [file, pathToFileURL(file).href]);
}

function partOf(context: Arrival): Part {
  const { method, params = null, result = null, error } = context.body;
  if (method === LOG) return { context, root: params, subject: "a log message", kind: "log" };
  if (typeof method === "string") return { context, root: params, subject: truncate(method, 80), kind: "result" };
  const asked = context.request?.method ?? "a request";
  if (error) return { context, root: error, subject: `the error of ${asked}`, kind: "error" };
  const kind = valueAt(result, "isError") === true ? "error" : "result";
  return { context, root: result, subject: `the result of ${asked}`, kind };
}

/** Each string, and each key, which is placed at its object. `steps` is reused, so a visitor copies what it keeps. */
function forEachText(value: Json, steps: (string | number)[], visit: (text: string, steps: Steps) => void): void {
  if (typeof value === "string") visit(value, steps);
  for (const [step, child] of Array.isArray(value) ? value.entries() : isObject(value) ? entriesOf(value) : []) {
    if (typeof step === "string") visit(step, steps);
    steps.push(step);
    forEachText(child, steps, visit);
    steps.pop();
  }
}

import { jsonEqual } from "../../../base/json/equal.js";
import { isObject, type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import { holdsMask } from "../../../base/secrets/stored-masks.js";
import { replyTo } from "../../../services/client/fixtures.js";
import { META } from "../../../wire/protocol/messages.js";
import { isRevision, STATELESS } from "../../../wire/protocol/revisions.js";
import { PUT_BACK_MASKED } from "../../suite/index.js";
import type { RecordedCall } from "../calls.js";
import type { Question } from "./operations.js";

const FIXTURE_NAMES = new Map([
  ["roots/list", "roots"],
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
]);

/** A suite's `client`: the host's name, revision and capabilities, since a server may offer each host other things. */
export function clientBlock(calls: RecordedCall[]): JsonObject {
  const { params, outcome, isStateless } =
    calls.find((call) => call.outcome?.result && (call.isStateless || call.method === "initialize")) ?? {};
  const said = (key: "clientInfo" | "clientCapabilities", inHandshake: string): JsonObject | undefined =>
    objectAt(params, inHandshake) ?? objectAt(params, "_meta", META[key]);
  const agreed = isStateless ? STATELESS : valueAt(outcome, "result", "protocolVersion");
  // Not `tasks`, which would promise to run the server's requests as tasks.
  const offered = ["roots", "sampling", "elicitation", "extensions", "experimental"];
  return {
    protocolVersion: isRevision(agreed) ? agreed : undefined,
    clientInfo: picked(said("clientInfo", "clientInfo"), ["name", "version"], isText),
    capabilities: picked(said("clientCapabilities", "capabilities"), offered, isObject),
  };
}

export function fixtureNameOf({ method }: Question): string | undefined {
  return FIXTURE_NAMES.get(method);
}

/** The first answer of each kind, as fixtures. */
export function fixturesFor(questions: Question[]): JsonObject {
  const fixtures: JsonObject = {};
  for (const question of questions) {
    const name = fixtureNameOf(question);
    if (name) fixtures[name] ??= fixtureOf(name, question.answer);
  }
  return fixtures;
}

/** The fixtures that a test must override, so that the server gets exactly the answers that the host gave. */
export function fixturesOver(ofSuite: JsonObject, questions: Question[]): JsonObject | undefined {
  const own: JsonObject = {};
  for (const question of questions) {
    const { method, answer } = question;
    const name = fixtureNameOf(question);
    if (!name || !isObject(answer)) continue;
    // A fixture is filled up with defaults, which the host may not have sent.
    const gives = (fixture: Json | undefined): boolean =>
      fixture !== undefined && jsonEqual(replyTo(question, { [name]: fixture }, {}), { result: answer });
    if (gives(ofSuite[name])) continue;
    if (gives(fixtureOf(name, answer))) own[name] ??= fixtureOf(name, answer);
    else own.replies = { [method]: answer, ...objectAt(own, "replies") };
  }
  return Object.keys(own).length > 0 ? own : undefined;
}

/** Why fixtures cannot answer as the host did, if they cannot. */
export function fixtureObstacle(questions: Question[]): string | undefined {
  for (const { method, answer } of questions) {
    if (!FIXTURE_NAMES.has(method) || method === "roots/list") continue;
    if (!isObject(answer)) return `The host gave no result for ${method}. Add a fixture, then remove skip.`;
    if (holdsMask(answer)) return PUT_BACK_MASKED;
    if (questions.some((other) => other.method === method && !jsonEqual(other.answer, answer))) {
      return `The host gave several answers to ${method}, and a test has one fixture.`;
    }
  }
  return undefined;
}

/** Only what a suite's `fixtures` can hold, so that an odd answer does not make the file invalid. */
function fixtureOf(name: string, answer: Json | undefined): Json | undefined {
  if (!isObject(answer)) return undefined;
  const { role, content, action } = answer;
  if (name === "roots") {
    const roots = listAt(answer, "roots").filter((root) => textAt(root, "uri")?.trim());
    return roots.map((root) => picked(root, ["uri", "name"], isText) ?? {});
  }
  if (name === "elicitation") {
    const isKnown = action === "accept" || action === "decline" || action === "cancel";
    return isKnown ? { action, content: objectAt(content) } : undefined;
  }
  if (!(Array.isArray(content) ? content : [content]).every(isObject)) return undefined;
  return { role: role === "user" ? role : "assistant", content, ...picked(answer, ["model", "stopReason"], isText) };
}

function picked(from: Json | undefined, keys: string[], fits: (value: unknown) => boolean): JsonObject | undefined {
  const entries = keys.map((key) => [key, valueAt(from, key)] as const).filter(([, value]) => fits(value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}

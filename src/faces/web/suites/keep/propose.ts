import { escapePlaceholders } from "../../../../base/files/shape/placeholders.js";
import { stringifyJson } from "../../../../base/json/codec.js";
import { type JsonObject, textAt } from "../../../../base/json/value.js";
import { MASK, type Redactor } from "../../../../base/secrets/redact.js";
import { actOf, idOf } from "../../../../engines/recording/suite/drafts.js";
import { fixtureObstacle, fixturesFor } from "../../../../engines/recording/suite/host.js";
import type { Operation } from "../../../../engines/recording/suite/operations.js";
import { LIST_NAMES, LISTS, WORK_METHODS } from "../../../../wire/protocol/methods.js";
import type { Server } from "../../servers/server.js";
import { type Candidate, candidatesFor } from "./assertions.js";
import { type AnsweredRequest, recall } from "./recall.js";
import { type Variable, Variables } from "./variables.js";

/** A test for the user to choose from. It holds no secret and no mask, and is written as it is. */
export interface Proposal {
  id: string;
  act: JsonObject;
  /** The answers that the server was given during the call. */
  fixtures: JsonObject;
  /** The server got answers that one fixture cannot repeat. */
  lacksFixture: boolean;
  candidates: Candidate[];
  variables: Variable[];
}

export async function proposeTest(server: Server, call: AnsweredRequest, redactor: Redactor): Promise<Proposal> {
  const { repeats, secrets } = await recall(server, call, redactor);
  const [operation] = repeats;
  const variables = new Variables();
  const isSafe = ({ assertion }: Candidate): boolean => {
    const text = stringifyJson(assertion);
    const value = stringifyJson(assertion.value ?? assertion.message ?? "");
    return !redactor.text(text).includes(MASK) && !secrets.some((secret) => value.includes(secret));
  };
  const candidates = candidatesFor(repeats, await toolsOf(server), secrets)
    .filter(isSafe)
    .map((candidate) => ({ ...candidate, assertion: escapePlaceholders(candidate.assertion) as JsonObject }));
  return {
    id: idOf(operation),
    act: variables.template(actFor(operation)),
    fixtures: variables.template(fixturesFor(operation.questions)),
    lacksFixture: fixtureObstacle(operation.questions) !== undefined,
    candidates,
    variables: variables.all,
  };
}

export function isListing(method: unknown): boolean {
  return LIST_NAMES.some((name) => LISTS[name].method === method);
}

async function toolsOf(server: Server): Promise<Map<string, JsonObject>> {
  const tools = server.view.state === "connected" ? (await server.connection.list("tools")).items : [];
  return new Map(tools.map((tool) => [textAt(tool, "name") ?? "", tool]));
}

function actFor(operation: Operation): JsonObject {
  const { method, params } = operation;
  const { fixed, free } = actOf(operation);
  if (WORK_METHODS.has(method)) return { ...fixed, ...free };
  const isBare = Object.keys(params).length === 0 && (method === "ping" || isListing(method));
  return isBare ? { method } : { method, params };
}

import { escapePlaceholders } from "../../../../base/files/shape/placeholders.js";
import { stringifyJson } from "../../../../base/json/codec.js";
import { type JsonObject, textAt } from "../../../../base/json/value.js";
import { MASK, type Redactor } from "../../../../base/secrets/redact.js";
import type { Deed } from "../../../../engines/recording/suite/deeds.js";
import { actOf, idOf } from "../../../../engines/recording/suite/drafts.js";
import { fixtureObstacle, fixturesFor } from "../../../../engines/recording/suite/host.js";
import { LIST_NAMES, LISTS, WORK_METHODS } from "../../../../wire/protocol/methods.js";
import type { Server } from "../../servers/server.js";
import { type Candidate, candidatesFor } from "./assertions.js";
import { type Answered, recall } from "./recall.js";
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

export async function proposeTest(server: Server, call: Answered, redactor: Redactor): Promise<Proposal> {
  const { repeats, secrets } = await recall(server, call, redactor);
  const [deed] = repeats;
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
    id: idOf(deed),
    act: variables.template(actFor(deed)),
    fixtures: variables.template(fixturesFor(deed.questions)),
    lacksFixture: fixtureObstacle(deed.questions) !== undefined,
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

function actFor(deed: Deed): JsonObject {
  const { method, params } = deed;
  const { fixed, free } = actOf(deed);
  if (WORK_METHODS.has(method)) return { ...fixed, ...free };
  const isBare = Object.keys(params).length === 0 && (method === "ping" || isListing(method));
  return isBare ? { method } : { method, params };
}

import { escapePlaceholders } from "../../../../base/files/shape/placeholders.js";
import { type Json, type JsonObject, someText, textAt } from "../../../../base/json/value.js";
import { MASK, type Redactor } from "../../../../base/secrets/redact.js";
import { actOf, assertionsOf, idOf } from "../../../../engines/recording/suite/drafts.js";
import type { Omission } from "../../../../engines/recording/suite/expected-value.js";
import { fixtureObstacle, fixturesFor } from "../../../../engines/recording/suite/host.js";
import type { Operation } from "../../../../engines/recording/suite/operations.js";
import { listReadBy, WORK_METHODS } from "../../../../wire/protocol/methods.js";
import type { Server } from "../../servers/server.js";
import { type Chain, chainOf } from "./chain.js";
import { type AnsweredRequest, recall } from "./recall.js";
import { type ComparedValue, comparedValues } from "./values.js";
import { type Variable, Variables } from "./variables.js";

/** A test for the user to choose from. It holds no secret and no mask, and is written as it is. */
export interface Proposal {
  id: string;
  act: JsonObject;
  /** The answers that the server was given during the call. */
  fixtures: JsonObject;
  /** The server got answers that one fixture cannot repeat. */
  lacksFixture: boolean;
  assert: JsonObject[];
  values: ComparedValue[];
  omissions: Omission[];
  variables: Variable[];
  chain?: Chain & { variables: Variable[] };
}

export async function proposeTest(server: Server, call: AnsweredRequest, redactor: Redactor): Promise<Proposal> {
  const { repeats, earlier, secrets } = await recall(server, call, redactor);
  const [[operation], tools] = [repeats, await toolsOf(server)];
  const { method, outcome, questions } = operation;
  const [variables, ofChain] = [new Variables(), new Variables()];
  const { chain, captured } = chainOf(earlier, operation, tools, ofChain);
  const { assertions, omissions } = assertionsOf(repeats, [...secrets, ...captured], false, { tools });
  // A short secret is found only where it stands as a word.
  const holdsSecret = (value: Json | undefined): boolean =>
    someText(value ?? null, (text) => text.includes(MASK) || secrets.some((secret) => text.includes(secret)));
  const safe = assertions.filter(({ value, message, matches }) => !holdsSecret(value ?? message ?? matches));
  // `executionError` fails on an error response too, so no other assertion is needed.
  const succeeds = outcome?.result !== undefined && method !== "tools/call";
  const assert = [...(succeeds ? [{ kind: "status", equals: "success" }] : []), ...safe];
  const values = comparedValues(assert, outcome?.result).filter(({ value }) => !holdsSecret(value));
  return {
    id: idOf(operation),
    act: variables.template(actFor(operation)),
    fixtures: variables.template(fixturesFor(questions)),
    lacksFixture: fixtureObstacle(questions) !== undefined,
    assert: (assert.length > 0 ? assert : [{ kind: "status", equals: "error" }]).map(
      (each) => escapePlaceholders(each) as JsonObject,
    ),
    values: values.map((each) => ({
      ...each,
      value: escapePlaceholders(each.value),
      matcher: escapePlaceholders(each.matcher),
    })),
    omissions: [...omissions, ...(safe.length < assertions.length ? ["secret" as const] : [])],
    variables: variables.all,
    chain: chain && { ...chain, variables: ofChain.all },
  };
}

async function toolsOf(server: Server): Promise<Map<string, JsonObject>> {
  const tools = server.view.state === "connected" ? (await server.connection.list("tools")).items : [];
  return new Map(tools.map((tool) => [textAt(tool, "name") ?? "", tool]));
}

function actFor(operation: Operation): JsonObject {
  const { method, params } = operation;
  const { fixed, free } = actOf(operation);
  if (WORK_METHODS.has(method)) return { ...fixed, ...free };
  const isBare = Object.keys(params).length === 0 && (method === "ping" || listReadBy(method));
  return isBare ? { method } : { method, params };
}

import { tryParseJson } from "../../base/json/codec.js";
import { isObject, type JsonObject } from "../../base/json/value.js";
import { usageProblem } from "../../base/report/problem.js";
import type { Fixtures } from "../../services/client/fixtures.js";
import { rootAt } from "../../services/client/roots.js";
import type { LogLevel } from "../../wire/protocol/messages.js";

export interface HostFlags {
  root?: string[];
  sampling?: string;
  elicit?: string;
  plainHost?: boolean;
  logLevel?: LogLevel;
}

export function fixturesFrom({ root, sampling, elicit }: HostFlags): Fixtures {
  return {
    roots: root?.map(rootAt),
    sampling: sampling === undefined ? undefined : { content: { type: "text", text: sampling } },
    elicitation: elicit === undefined ? undefined : elicitationFrom(elicit),
  };
}

function elicitationFrom(answer: string): JsonObject {
  if (["accept", "decline", "cancel"].includes(answer)) return { action: answer };
  const content = tryParseJson(answer);
  if (isObject(content)) return { action: "accept", content };
  throw usageProblem(
    "--elicit must be a JSON object, accept, decline or cancel.",
    `For example: --elicit '{"name":"Tester"}'`,
  );
}

import type { Fixtures } from "../client/fixtures.js";
import { rootAt } from "../client/roots.js";
import { tryParseJson } from "../json/codec.js";
import { isObject, type JsonObject } from "../json/value.js";
import type { LogLevel } from "../protocol/messages.js";
import { usageProblem } from "../report/problem.js";

export interface HostFlags {
  root?: string[];
  sampling?: string;
  elicit?: string;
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

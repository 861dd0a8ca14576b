import type { Tool } from "../tool.js";
import type { TestingContext } from "./context.js";
import { explainFailure } from "./explain-failure.js";
import { generateSpec } from "./generate-spec.js";
import { inspectServer } from "./inspect-server.js";
import { runSpec } from "./run-spec.js";

export function testingTools(context: TestingContext): Tool[] {
  return [inspectServer, generateSpec, runSpec, explainFailure].map((toolOf) => toolOf(context));
}

import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { stringifyJson } from "../../base/json/codec.js";
import { isProblem, messageOf, type ProblemData } from "../../base/report/problem.js";
import { masked } from "../../base/secrets/boundary.js";
import { ArtifactError } from "../../engines/artifacts/errors.js";
import { explainProblem, explanationText } from "../../services/reporters/common/explain.js";
import { clip } from "../../services/reporters/common/printable.js";
import { type Environment, log } from "./environment.js";
import { ArgumentsProblem, type Group, NOTICE, type Reply, type Tool } from "./tool.js";

export const errorShape = z.object({ title: z.string(), code: z.string(), retryable: z.boolean(), detail: z.string() });
type Failure = z.infer<typeof errorShape>;

const LONGEST_PART = 1500;
const LONGEST_ERROR = 6000;

export function successResult(group: Group, { data, summary, png }: Reply): CallToolResult {
  const json = stringifyJson(data, group === "testing" ? 2 : undefined);
  const images = png ? [{ type: "image" as const, mimeType: "image/png", data: png }] : [];
  return { content: [...images, ...textBlocks(summary, json)], structuredContent: data as Record<string, unknown> };
}

export function errorResult(
  tool: Pick<Tool, "name" | "group">,
  error: unknown,
  environment: Environment,
): CallToolResult {
  const failure = failureOf(tool.name, error, environment);
  if (tool.group === "testing") return { isError: true, content: textBlocks(failure.detail) };
  return { isError: true, content: textBlocks(failure.title, failure.detail), structuredContent: { error: failure } };
}

/** The step, the evidence and what to try, as plain text. */
export function problemText(problem: ProblemData): string {
  const parts = explainProblem(problem).map((explanation) => explanationText(explanation, LONGEST_PART));
  return clip(parts.join("\n\n"), LONGEST_ERROR);
}

export function logFailure(what: string, error: unknown, environment: Environment): void {
  const isExpected = isProblem(error) || error instanceof ArtifactError;
  const cause = error instanceof Error && error.cause !== undefined ? ` (${messageOf(error.cause)})` : "";
  const text = !isExpected && error instanceof Error ? error.stack : messageOf(error);
  log(environment, isExpected ? "debug" : "error", `${what}: ${text}${cause}`);
}

function failureOf(name: string, error: unknown, environment: Environment): Failure {
  logFailure(name, error, environment);
  const failure = (title: string, code: string, detail: string, retryable = false): Failure => ({
    title,
    code: `workbench.${code}`,
    retryable,
    detail,
  });
  if (error instanceof ArtifactError) {
    return failure(error.title, `artifact.${error.fault}`, clip(error.message, LONGEST_PART), error.fault === "busy");
  }
  if (!isProblem(error)) {
    return failure("Internal error", "internal", "This is a fault in MCP Workbench. Its log on stderr shows where.");
  }
  const problem = masked(error.data, environment.redactor);
  const isOurs = problem.code === "usage" || problem.code === "file";
  const detail = problemText(problem);
  if (name === "context") return failure("Invalid context patch", "context.patch.invalid", detail);
  if (error instanceof ArgumentsProblem) return failure("Invalid arguments", "arguments.invalid", detail);
  const title = isOurs ? "The request was refused" : "The server under test failed";
  // A refusal's advice may quote the server too, as when it lists the tools.
  const quotesServer = !isOurs || (problem.code === "usage" && problem.help !== undefined);
  return failure(title, `server.${problem.code.replaceAll("-", "_")}`, quotesServer ? `${NOTICE}\n${detail}` : detail);
}

function textBlocks(...texts: (string | undefined)[]): CallToolResult["content"] {
  return texts.flatMap((text) => (text === undefined ? [] : { type: "text" as const, text }));
}

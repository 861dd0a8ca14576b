import type { FindingDetails } from "../../base/report/finding.js";
import type { Answer } from "./link/answer.js";

export class Breach extends Error {
  constructor(readonly findings: FindingDetails[]) {
    super(findings[0]?.message);
  }
}

/** The rule could not be tested. The message says why. */
export class Skip extends Error {}

export function skip(reason: string): never {
  throw new Skip(reason);
}

export function breach(message: string, ...answers: Answer[]): never {
  throw new Breach([{ message, evidence: answers.flatMap(({ evidence }) => evidence) }]);
}

/** A breach that states the actual and the expected outcome of a request. It throws if a limit of ours hid that. */
export function unexpected(answer: Answer, expected: string): FindingDetails {
  const { what, outcome, evidence, problem, hasEndedServer } = answer;
  if (problem?.code === "limit") throw problem;
  return { message: `${what} ${outcome}. Expected ${expected}.`, evidence, isFatal: hasEndedServer };
}

export function expectAll(faults: (FindingDetails | false | undefined)[]): void {
  const found = faults.filter((fault) => fault !== false && fault !== undefined);
  if (found.length > 0) throw new Breach(found);
}

export function expectError(answer: Answer, code: number): void {
  if (answer.error && typeof answer.code !== "number") skip("The error has no code to judge: see jsonrpc/error-shape.");
  expectAll([answer.code !== code && unexpected(answer, `error ${code}`)]);
}

export function expectStatus(answer: Answer, status: number): void {
  if (answer.status === undefined && answer.problem) throw answer.problem;
  expectAll([answer.status !== status && unexpected(answer, `HTTP ${status}`)]);
}

export function expectRefusal(...answers: Answer[]): void {
  expectAll(answers.map((answer) => !answer.isRefusal && unexpected(answer, "a refusal")));
}

export function expectResult(...answers: Answer[]): void {
  expectAll(answers.map((answer) => !answer.result && unexpected(answer, "a result")));
}

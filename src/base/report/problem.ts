import { masked } from "../secrets/boundary.js";
import type { Redactor } from "../secrets/redact.js";
import { advice } from "./advice.js";

/** A place in a user's file. It carries the line itself, so that a report can be shown without the file. */
export interface Location {
  file: string;
  /** Counted from 1, as is the column. */
  line: number;
  column: number;
  /** How many characters to underline. */
  length?: number;
  lineText?: string;
}

/** An observation that supports a result: the end of stderr, an HTTP body, a frame. */
export interface Evidence {
  label: string;
  text: string;
}

export type ProblemCode =
  // The user's side
  | "usage"
  | "file"
  | "not-sent"
  // Reaching the server
  | "spawn"
  | "network"
  | "http"
  | "auth"
  | "handshake"
  // Talking to it
  | "rpc-error"
  | "capability"
  | "timeout"
  | "cancelled"
  | "closed"
  | "session-expired"
  | "bad-response"
  | "input-required"
  | "limit"
  // Our side
  | "internal";

/** Why something could not be done, as data. */
export interface ProblemData {
  code: ProblemCode;
  /** What went wrong, in a sentence that names the thing. */
  message: string;
  /** What to try. */
  help?: string;
  evidence?: Evidence[];
  location?: Location;
  /** Further problems found in the same pass, such as the other mistakes in a file. */
  others?: ProblemData[];
  /** Set when no connection to the server was made at all. */
  unreachable?: boolean;
}

/** Every expected failure is thrown as a Problem. Anything else that is thrown is a bug of ours. */
export class Problem extends Error {
  constructor(readonly data: ProblemData) {
    super(data.message);
    this.name = "Problem";
  }

  get code(): ProblemCode {
    return this.data.code;
  }
}

export function usageProblem(message: string, help?: string): Problem {
  return new Problem({ code: "usage", message, help });
}

export function isProblem(error: unknown, ...codes: ProblemCode[]): error is Problem {
  return error instanceof Problem && (codes.length === 0 || codes.includes(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whatever was thrown, as data. */
export function problemOf(error: unknown): ProblemData {
  if (isProblem(error)) return error.data;
  const help = advice`This is a fault in MCP Workbench or a plugin. {debug} shows where.`;
  return { code: "internal", message: messageOf(error), help };
}

/** A problem and its `others`, as a flat list. */
export function problemsOf(problem: ProblemData | undefined): ProblemData[] {
  if (!problem) return [];
  const { others = [], ...first } = problem;
  return [first, ...others];
}

/** What was thrown, with the secrets of a Problem masked. */
export function maskedError(error: unknown, redactor: Redactor): unknown {
  return isProblem(error) ? new Problem(masked(error.data, redactor)) : error;
}

export function formatLocation({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

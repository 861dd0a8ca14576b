import type { JsonObject } from "../json/value.js";

/** What one host does with one tool. */
export interface HostVerdict {
  verdict: "fine" | "changed" | "refused";
  /** The refusal is known only from users' reports or old sources. */
  unconfirmed?: true;
  /** The rules that explain an outcome other than `fine`. */
  rules?: string[];
  /** The rules that apply too, but leave no mark: notes, and reports that are over a year old. */
  notes?: string[];
  /** The name, description and input schema that the model gets, if the tool is changed in any way. */
  receives?: JsonObject;
  /** Set if the verdict on the tool comes from running the host. */
  observed?: ObservedTool;
}

export interface ObservedTool {
  /** A `hidden` tool is only for an app. An `unlisted` one was not in the list that the server gave this host. */
  outcome: "kept" | "renamed" | "changed" | "dropped" | "hidden" | "unlisted";
  /** The new name, without the server's prefix. */
  name?: string;
  /** In its description and input schema. */
  differences?: string[];
  call?: ObservedCall;
}

export interface ObservedCall {
  /** `structured`: the model got `structuredContent` in place of the rest. `unjudged`: a question or a task came back. */
  outcome: "whole" | "structured" | "cut" | "emptied" | "refused" | "unanswered" | "unjudged" | "skipped";
  arguments?: JsonObject;
  /** The start of what the model got back, or why the call was skipped. */
  text: string;
  /** The length of all that it got back. */
  characters?: number;
}

export interface MatrixHost {
  id: string;
  title: string;
  /** Set if the column shows what the real host did. To connect is to list the tools and go on to ask the model. */
  observed?: { version: string; connected: boolean };
}

export interface MatrixRow {
  /** Absent in the row for the server as a whole. */
  tool?: string;
  /** An estimate. The server's is that of all its tools and its instructions. */
  tokens: number;
  /** By the id of the host. */
  verdicts: Record<string, HostVerdict>;
}

/** The evidence for a rule. */
export interface Source {
  url: string;
  basis: "specification" | "documentation" | "code" | "report" | "observation";
  /** The host and version that were observed. */
  host?: string;
  /** The time that the source describes, or failing that when it was read. */
  date: string;
  /** It may be out of date. */
  isOld?: true;
}

export interface RuleFacts {
  /** `invalid` breaks MCP or JSON Schema. `unportable` is legal, but not for some host. `quality` misleads a model. */
  kind: "invalid" | "unportable" | "quality";
  /** The rule in a sentence. The message of each of its findings ends with it. */
  statement: string;
  source?: Source;
}

/** The part of a Report that only `lint` has. */
export interface HostMatrix {
  hosts: MatrixHost[];
  /** The server name assumed in hosts' configurations. They prefix each tool's name with it. */
  serverName: string;
  /** One for each of the Report's tests, in the same order. */
  rows: MatrixRow[];
  /** The rules that have findings, by id. */
  rules: Record<string, RuleFacts>;
}

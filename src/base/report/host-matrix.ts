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
  basis: "specification" | "documentation" | "code" | "report";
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
  hosts: { id: string; title: string }[];
  /** The server name assumed in hosts' configurations. They prefix each tool's name with it. */
  serverName: string;
  /** One for each of the Report's tests, in the same order. */
  rows: MatrixRow[];
  /** The rules that have findings, by id. */
  rules: Record<string, RuleFacts>;
}

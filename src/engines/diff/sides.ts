import type { RuleName } from "./rules.js";

/** What differs between comparing input schemas and output schemas. */
export interface Side {
  key: "inputSchema" | "outputSchema";
  whole: string;
  part: string;
  /** The version whose values the other must accept: old calls reach the new server, new results reach old clients. */
  inner: "before" | "after";
  broken: RuleName;
  safe: RuleName;
  undeclared: RuleName;
  dropped: RuleName;
}

export const INPUT: Side = {
  key: "inputSchema",
  whole: "the input",
  part: "the argument",
  inner: "before",
  broken: "input-narrowed",
  safe: "input-widened",
  undeclared: "input-narrowed",
  dropped: "input-property-ignored",
};

export const OUTPUT: Side = {
  key: "outputSchema",
  whole: "the result",
  part: "the result field",
  inner: "after",
  broken: "output-widened",
  safe: "output-narrowed",
  undeclared: "output-property-unexpected",
  dropped: "output-property-removed",
};

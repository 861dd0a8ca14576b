import { plural } from "../../escape.js";

export const conformance = {
  rules: (count: number): string => plural(count, "rule"),
  /** Titles of the specification's sections. One that is not here is shown as it is. */
  sections: {} as Record<string, string>,
};

import { mismatch, Shape } from "../../base/files/shape/shape.js";
import { isNumber } from "../../base/json/value.js";

/** Unlike `text`, it takes no number in its place: the programs that read these files take none. */
export const string = new Shape<string>({ type: "string" }, (value, at) =>
  typeof value === "string" ? value : mismatch(at, "a string", value),
);

export const number = new Shape({ type: "number" }, (value, at) =>
  isNumber(value) ? value : mismatch(at, "a number", value),
);

/** `expected` continues the sentence "… must be". */
export function stringThat(holds: (value: string) => boolean, expected: string, base = string): Shape<string> {
  return base.map((value, at) => (holds(value) ? value : mismatch(at, expected, value)));
}

export function matching(pattern: RegExp, expected: string, base = string): Shape<string> {
  return stringThat((value) => pattern.test(value), expected, base);
}

export const url = stringThat(URL.canParse, "a full URL");

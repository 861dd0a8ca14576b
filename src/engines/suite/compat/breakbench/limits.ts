import { mismatch, Shape } from "../../../../base/files/shape/shape.js";
import { isNumber } from "../../../../base/json/value.js";
import { mapping } from "../json-suite.js";

const MIB = 1024 * 1024;
const LONGEST_SECONDS = 30;

export const DEFAULT_CASE_LIMITS = {
  initialization_timeout_seconds: 5,
  discovery_timeout_seconds: 5,
  default_timeout_seconds: 2,
  max_cases: 25,
  max_tool_pages: 20,
  max_tools: 500,
  max_output_bytes: 65_536,
  max_stderr_bytes: 16_384,
};

export type CaseLimits = typeof DEFAULT_CASE_LIMITS;

/** A message is checked whole before it is cut for the receipt, so this, and not max_output_bytes, ends the reading. */
export const LARGEST_MESSAGE_BYTES = 16 * MIB;

function numberThat(fits: (number: number) => boolean, expected: string): Shape<number | undefined> {
  return new Shape<number>({ type: "number" }, (value, at) => {
    const number = isNumber(value) ? Number(String(value)) : Number.NaN;
    return fits(number) ? number : mismatch(at, expected, value);
  }).optional();
}

export const seconds = numberThat(
  (number) => number > 0 && number <= LONGEST_SECONDS,
  `a number above 0 and at most ${LONGEST_SECONDS}`,
);

function upTo(most: number): Shape<number | undefined> {
  return numberThat(
    (number) => Number.isInteger(number) && number >= 1 && number <= most,
    `a whole number from 1 to ${most}`,
  );
}

export const limitsShape = mapping({
  initialization_timeout_seconds: seconds,
  discovery_timeout_seconds: seconds,
  default_timeout_seconds: seconds,
  max_cases: upTo(100),
  max_tool_pages: upTo(100),
  max_tools: upTo(10_000),
  max_output_bytes: upTo(MIB),
  max_stderr_bytes: upTo(MIB),
}).map((given) => ({ ...DEFAULT_CASE_LIMITS, ...given }) as CaseLimits);

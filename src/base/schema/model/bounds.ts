import { isNumber, type JsonObject } from "../../json/value.js";
import { compareNumbers, type JsonNumber } from "./numbers.js";

export interface Bound {
  keyword: string;
  limit: JsonNumber;
  isLower: boolean;
  isExclusive: boolean;
}

const KEYWORDS = [
  ["minimum", "exclusiveMinimum", true],
  ["maximum", "exclusiveMaximum", false],
] as const;

/** The bounds on a number, in the spelling of any dialect. */
export function boundsOf(schema: JsonObject): Bound[] {
  const bounds: Bound[] = [];
  for (const [plain, exclusive, isLower] of KEYWORDS) {
    const [limit, strict] = [schema[plain], schema[exclusive]];
    if (isNumber(limit)) bounds.push({ keyword: plain, limit, isLower, isExclusive: strict === true });
    if (isNumber(strict)) bounds.push({ keyword: exclusive, limit: strict, isLower, isExclusive: true });
  }
  return bounds;
}

export function isWithin(value: JsonNumber, { limit, isLower, isExclusive }: Bound): boolean {
  const order = compareNumbers(value, limit);
  return order === 0 ? !isExclusive : order > 0 === isLower;
}

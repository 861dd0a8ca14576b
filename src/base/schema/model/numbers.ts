import { ExactNumber, fitsDouble } from "../../json/exact-number.js";

export type JsonNumber = number | ExactNumber;

const MOST_EXPONENT = 400;

/** `sign × digits × 10^exponent`. The digits have no zero at either end, so zero has none. */
interface Decimal {
  sign: number;
  digits: string;
  exponent: number;
}

function toDecimal(value: JsonNumber): Decimal {
  const [, minus, whole = "", fraction = "", power = "0"] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(String(value)) ?? [];
  const padded = `${whole}${fraction}`.replace(/^0+/, "");
  let end = padded.length;
  while (padded[end - 1] === "0") end--;
  if (end === 0) return { sign: 0, digits: "", exponent: 0 };
  const exponent = Number(power) - fraction.length + padded.length - end;
  return { sign: minus ? -1 : 1, digits: padded.slice(0, end), exponent };
}

export function isInteger(value: JsonNumber): boolean {
  return typeof value === "number" ? Number.isInteger(value) : toDecimal(value).exponent >= 0;
}

/** Negative, zero or positive as `a` is less than, equal to or greater than `b`, by exact value. */
export function compareNumbers(a: JsonNumber, b: JsonNumber): number {
  // Rounding keeps order, so only a tie between the nearest doubles needs the digits.
  if (Number(a) !== Number(b)) return Number(a) - Number(b);
  const [x, y] = [toDecimal(a), toDecimal(b)];
  if (x.sign !== y.sign) return x.sign - y.sign;
  const byMagnitude = x.digits.length + x.exponent - (y.digits.length + y.exponent);
  return x.sign * (byMagnitude || Number(x.digits > y.digits) - Number(x.digits < y.digits));
}

/** In decimal, as the numbers were written: 0.3 is a multiple of 0.1. `divisor` is positive. */
export function isMultipleOf(value: JsonNumber, divisor: JsonNumber): boolean {
  const [x, y] = [toDecimal(value), toDecimal(divisor)];
  if (x.sign === 0) return true;
  if (x.exponent < y.exponent) return false;
  // A divisor has under four factors of 2 or 5 for each digit, so further zeros change nothing.
  const zeros = Math.min(x.exponent - y.exponent, 4 * y.digits.length);
  return BigInt(x.digits + "0".repeat(zeros)) % BigInt(y.digits) === 0n;
}

/** The multiples of `step` next to `value`, in rising order: two at or below it, and two above. */
export function multiplesAround(value: JsonNumber, step: JsonNumber): JsonNumber[] {
  const [x, y] = [toDecimal(value), toDecimal(step)];
  if (Math.max(Math.abs(x.exponent), Math.abs(y.exponent)) > MOST_EXPONENT) return [];
  const exponent = Math.min(x.exponent, y.exponent, 0);
  const scaled = (decimal: Decimal): bigint =>
    BigInt(decimal.sign) * BigInt(decimal.digits + "0".repeat(decimal.exponent - exponent));
  const [units, stride] = [scaled(x), scaled(y)];
  const floor = units - (((units % stride) + stride) % stride);
  return [-1n, 0n, 1n, 2n].map((count) => {
    const text = `${floor + count * stride}${exponent === 0 ? "" : `e${exponent}`}`;
    return fitsDouble(text) ? Number(text) : new ExactNumber(text);
  });
}

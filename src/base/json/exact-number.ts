const JSON_NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** A JSON number that a JavaScript number would alter, such as a 64-bit id. `BigInt(n.text)` converts an integer. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }

  /** For `JSON.stringify`, which can keep the digits only as a string. `stringifyJson` writes a number. */
  toJSON(): string {
    return this.text;
  }
}

/** A number written in a way that JSON does not allow, such as `01234` or `+44`. Inside text it keeps that spelling. */
export class SpelledNumber extends ExactNumber {
  constructor(
    text: string,
    readonly spelling: string,
  ) {
    super(text);
  }
}

export function isJsonNumber(text: string): boolean {
  return JSON_NUMBER.test(text);
}

/** A number that a person typed, kept as typed: to some servers `1.0` is not `1`. */
export function numberAsTyped(text: string): number | ExactNumber {
  return String(Number(text)) === text ? Number(text) : new ExactNumber(text);
}

/** Whether a JavaScript number has the value of this JSON number, and shows an integer's digits as they are. */
export function fitsDouble(text: string): boolean {
  const value = Number(text);
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(value);
  return Number.isFinite(value) && canonical(String(value)) === canonical(text);
}

export function sameNumber(a: number | ExactNumber, b: number | ExactNumber): boolean {
  return a === b || canonical(String(a)) === canonical(String(b));
}

/** One canonical form for each value: `1.50e2` and `150` both give `15e1`. */
function canonical(text: string): string {
  const parts = JSON_NUMBER.exec(text);
  if (!parts) return text;
  const [, sign, whole, fraction = "", exponent = "0"] = parts;
  const digits = `${whole}${fraction}`.replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  if (end === 0) return "0";
  return `${sign}${digits.slice(0, end)}e${Number(exponent) - fraction.length + digits.length - end}`;
}

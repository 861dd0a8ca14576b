import { expect, test } from "vitest";
import { stringifyJson } from "../../src/base/json/codec.js";
import { MASK, Redactor } from "../../src/base/secrets/redact.js";
import { anyJson, anyText, forAll, placesIn, some } from "./support.js";

const secretFrom = (rng) => `Zq${anyText(rng)}${rng.between(10_000, 99_999)}${anyText(rng)}X`;

const SPELLINGS = [
  (secret) => secret,
  (secret) => JSON.stringify(secret).slice(1, -1),
  encodeURIComponent,
  (secret) => Buffer.from(secret).toString("base64").replace(/=+$/, ""),
];

function knowing(...secrets: string[]): Redactor {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.addSecret(secret);
  return redactor;
}

test("a known secret is masked in each spelling, whatever is around it", () =>
  forAll((rng) => {
    const secrets = [secretFrom(rng), secretFrom(rng)];
    const planted = secrets.map((secret) => rng.pick(SPELLINGS)(secret));
    const masked = knowing(...secrets).text(
      planted.map((secret) => `${anyText(rng)}${secret}${anyText(rng)}`).join(""),
    );
    for (const secret of planted) expect(masked).not.toContain(secret);
    expect(masked).toContain(MASK);
  }));

test("masking twice is masking once", () =>
  forAll((rng) => {
    const secret = secretFrom(rng);
    const redactor = knowing(secret);
    const pieces = [
      secret,
      "token=",
      '"password": "',
      '"',
      "Bearer ",
      "abcdefgh12345678",
      "https://user:",
      "@host",
      " ",
      "&",
      MASK,
    ];
    const once = redactor.text(anyText(rng, pieces));
    expect(redactor.text(once)).toBe(once);
  }));

test("masking a document changes only strings, never the original, and nothing if it has no secret", () =>
  forAll((rng) => {
    const secret = secretFrom(rng);
    const harmless = anyJson(rng);
    const document = { harmless, list: some(rng, 3, () => ({ note: `see ${secret}`, password: "hunter22" })) };
    const before = stringifyJson(document);
    const masked = knowing(secret).json(document);
    expect(stringifyJson(document)).toBe(before);
    expect(placesIn(masked).map(({ steps }) => steps)).toEqual(placesIn(document).map(({ steps }) => steps));
    expect(masked.harmless).toBe(harmless);
    expect(masked.list).toEqual(document.list.map(() => ({ note: `see ${MASK}`, password: MASK })));
  }));

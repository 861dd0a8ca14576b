import { expect, test } from "vitest";
import { stringifyJson } from "../../src/base/json/codec.js";
import { MASK, Redactor } from "../../src/base/secrets/redact.js";
import { anyJson, anyText, forAll, placesIn, some } from "./support.js";

const secretFrom = (dice) => `Zq${anyText(dice)}${dice.between(10_000, 99_999)}${anyText(dice)}X`;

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
  forAll((dice) => {
    const secrets = [secretFrom(dice), secretFrom(dice)];
    const planted = secrets.map((secret) => dice.pick(SPELLINGS)(secret));
    const masked = knowing(...secrets).text(
      planted.map((secret) => `${anyText(dice)}${secret}${anyText(dice)}`).join(""),
    );
    for (const secret of planted) expect(masked).not.toContain(secret);
    expect(masked).toContain(MASK);
  }));

test("masking twice is masking once", () =>
  forAll((dice) => {
    const secret = secretFrom(dice);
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
    const once = redactor.text(anyText(dice, pieces));
    expect(redactor.text(once)).toBe(once);
  }));

test("masking a document changes only strings, never the original, and nothing if it has no secret", () =>
  forAll((dice) => {
    const secret = secretFrom(dice);
    const harmless = anyJson(dice);
    const document = { harmless, list: some(dice, 3, () => ({ note: `see ${secret}`, password: "hunter22" })) };
    const before = stringifyJson(document);
    const masked = knowing(secret).json(document);
    expect(stringifyJson(document)).toBe(before);
    expect(placesIn(masked).map(({ steps }) => steps)).toEqual(placesIn(document).map(({ steps }) => steps));
    expect(masked.harmless).toBe(harmless);
    expect(masked.list).toEqual(document.list.map(() => ({ note: `see ${MASK}`, password: MASK })));
  }));

import { expect, test } from "vitest";
import {
  escapePlaceholders,
  fillText,
  lookUp,
  type Placeholder,
  PlaceholderError,
  splitPlaceholders,
} from "../../src/base/files/shape/placeholders.js";
import { stringifyJson } from "../../src/base/json/codec.js";
import { anyJson, anyText, forAll, placesIn } from "./support.js";

const PIECES = ["$", "{", "}", "${{", "$${{", "}}", " ", "a", ".b", "[0]", "| json", "\n", "'"];

test("escaped text comes back as it was", () =>
  forAll((rng) => {
    const text = anyText(rng, PIECES);
    expect(fillText(escapePlaceholders(text) as string, () => expect.unreachable())).toBe(text);
  }));

test("any text splits into its parts, or is refused with a reason", () =>
  forAll((rng) => {
    const text = anyText(rng, PIECES);
    let parts: (string | Placeholder)[];
    try {
      parts = splitPlaceholders(text);
    } catch (error) {
      return expect(error).toBeInstanceOf(PlaceholderError);
    }
    expect(parts.map((part) => part.source ?? escapePlaceholders(part)).join("")).toBe(text);
  }));

test("a placeholder reaches any value, also inside JSON text, and keeps its type when it stands alone", () =>
  forAll((rng) => {
    const document = { a: anyJson(rng) };
    const root = rng.chance(0.5) ? document : stringifyJson(document);
    const canBeWritten = ({ steps }) => steps.length > 0 && steps.every((step) => !/"|\}\}/.test(step));
    for (const { steps, value } of placesIn(document).filter(canBeWritten)) {
      const source = `\${{ x${steps.map((step) => (typeof step === "number" ? `[${step}]` : `["${step}"]`)).join("")} }}`;
      const fill = (text) => fillText(text, (placeholder) => lookUp(placeholder, root));
      expect(stringifyJson(fill(source)), source).toBe(stringifyJson(value));
      expect(fill(`<${source}>`)).toBe(`<${typeof value === "string" ? value : stringifyJson(value)}>`);
    }
  }));

test("what a placeholder brings in is never filled in again", () =>
  forAll((rng) => {
    const value = anyText(rng, PIECES);
    expect(fillText("${{ a }}${{ b }}", () => value)).toBe(value + value);
  }));

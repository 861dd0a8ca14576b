import { stringifyJson } from "../../../../src/base/json/codec.js";
import { type Json, listAt, objectAt, textAt, valueAt } from "../../../../src/base/json/value.js";
import { isReport } from "../../../../src/base/report/is-report.js";
import type { Outline } from "../../../../src/base/report/outline.js";
import type { Report } from "../../../../src/base/report/report.js";
import { urlFault } from "../../../../src/wire/target/target.js";

/** Gives undefined for JSON that is not what the command prints. */
export type Reader<T> = (value: Json) => T | undefined;

export function readReport(value: Json): Report | undefined {
  return isReport(value) ? (value as unknown as Report) : undefined;
}

export function readOutline(value: Json): Outline | undefined {
  const outline = objectAt(value, "files", 0);
  const isTest = (test: Json): boolean =>
    Boolean(textAt(test, "testId")) &&
    typeof valueAt(test, "line") === "number" &&
    Array.isArray(valueAt(test, "tags"));
  const isWhole = Array.isArray(outline?.warnings) && Array.isArray(outline.tests) && outline.tests.every(isTest);
  return valueAt(value, "schemaVersion") === 1 && isWhole ? (outline as unknown as Outline) : undefined;
}

export function readGenerated(value: Json): { tests: number; skipped: number; notes: string[] } | undefined {
  const [tests, skipped] = [valueAt(value, "tests"), valueAt(value, "skipped")];
  if (typeof tests !== "number" || typeof skipped !== "number") return undefined;
  const notes = [...listAt(value, "notes"), ...listAt(value, "findings").map((finding) => textAt(finding, "message"))];
  return { tests, skipped, notes: notes.filter((note) => typeof note === "string") };
}

export function readSchema(value: Json): string | undefined {
  return textAt(value, "$schema") ? stringifyJson(value) : undefined;
}

export function readAddress(value: Json): URL | undefined {
  const url = textAt(value, "url") ?? "";
  return urlFault(url) ? undefined : new URL(url);
}

import { type Place, Reading } from "../../../base/files/shape/place.js";
import { type Fields, object, type Read, type Shape } from "../../../base/files/shape/shape.js";
import { literal, type Template } from "../../../base/files/shape/template.js";
import type { Document } from "../../../base/files/yaml/yaml.js";
import type { Json, JsonObject } from "../../../base/json/value.js";
import type { Finding } from "../../../base/report/finding.js";
import type { Check } from "../assertions/check.js";
import { learnWrittenSecrets, type ReadOptions } from "../format/yaml-suite.js";
import type { Act, Test } from "../model.js";
import type { SuiteRuleName } from "../rules.js";

// What the readers of both JSON formats share.

/** One request, and the assertions on its answer. */
export type Step = Pick<Test, "at" | "act" | "assertions">;

// JSON has no comments, so people write them as keys, which the other programs ignored.
const REMARK = /^(?:\$schema|\$?comment|description|notes?)$|^(?:x-|_|\/\/|#)/;

export function mapping<F extends Fields>(fields: F): Shape<Read<F>> {
  return object(fields, (key) => REMARK.test(key));
}

/** Throws a Problem that lists every mistake in the file. */
export function readWhole<T>(document: Document, shape: Shape<T>, { redactor }: ReadOptions): T {
  if (redactor) learnWrittenSecrets(document.value, redactor);
  const reading = new Reading(document);
  const read = shape.read(document.value, reading.at());
  reading.finish();
  return read;
}

export function warning(name: SuiteRuleName, at: Place, message: string, help?: string): Finding {
  return { rule: `suite/${name}`, level: "warning", message, help, location: at.location, count: 1 };
}

/** Sent whatever the server declares, with no progress token to stretch its timeout. */
export function rawAct(method: string, params: Json | undefined, at: Place): Template<Act> {
  return literal({ method, params, isRaw: true }, { method, params }, at);
}

export function assertion(written: JsonObject, check: Check, at: Place): Template<Check> {
  return literal(check, written, at);
}

export function plainTest(id: string, step: Step): Test {
  return { ...step, id, writtenId: id, tags: [], isSerial: false, inputs: new Map(), needs: [] };
}

import { stringifyJson } from "../../../base/json/codec.js";
import { diffJson } from "../../../base/json/diff.js";
import { jsonEqual } from "../../../base/json/equal.js";
import {
  isObject,
  type Json,
  type JsonObject,
  listAt,
  mapChildren,
  textAt,
  valueAt,
} from "../../../base/json/value.js";
import { passwordFields } from "../../../base/schema/arguments/password-fields.js";
import { MASK } from "../../../base/secrets/redact.js";
import { isDistinctive } from "../../../base/secrets/secret-values.js";
import { fillMasks, fitsMasks, isMaskedByName, maskedPaths } from "../../../base/secrets/stored-masks.js";
import { closest } from "../../../base/text/suggest.js";
import { groupBy } from "../../../base/util/group-by.js";
import { LISTEN } from "../../../wire/protocol/methods.js";
import { keyOfRequest, normalizedParams, type RecordedCall, subjectOf } from "../calls.js";

const MAY_REFUSE_A_MASK = /"(?:pattern|enum|const|format|minLength|maxLength|\$ref|number|integer)"/;

/** Clients validate results against the listed `outputSchema`, so fields that are replayed masked are unconstrained. */
function openMaskedFields(calls: RecordedCall[]): void {
  const fields = new Map<string | undefined, Set<unknown>>();
  for (const { params, outcome } of calls) {
    for (const steps of maskedPaths(valueAt(outcome, "result", "structuredContent"))) {
      const [tool, field] = [textAt(params, "name"), steps.findLast((step) => typeof step === "string")];
      fields.set(tool, (fields.get(tool) ?? new Set()).add(field));
    }
  }
  const tools = calls.flatMap(({ method, outcome }) =>
    method === "tools/list" ? listAt(outcome, "result", "tools") : [],
  );
  for (const tool of tools.filter(isObject)) {
    const names = fields.get(textAt(tool, "name"));
    if (names && tool.outputSchema) tool.outputSchema = opened(tool.outputSchema, names);
  }
}

function opened(schema: Json, names: Set<unknown>, parent?: string | number): Json {
  return mapChildren(schema, (child, step) => {
    const isTight = parent === "properties" && names.has(step) && MAY_REFUSE_A_MASK.test(stringifyJson(child));
    return isTight ? {} : opened(child, names, step);
  });
}

export interface LiveRequest {
  method: string;
  params: JsonObject;
  isStateless: boolean;
}

/** Recorded calls with the same request, in order. */
export type MatchingCalls = [RecordedCall, ...RecordedCall[]];

/** The recorded calls, by what they ask for. */
export class Script {
  readonly #matches = new Map<string, MatchingCalls>();
  /** The recorded calls whose request contains a mask, with their params. */
  readonly #withMasks = new Map<MatchingCalls, JsonObject>();

  /** The parameters that the recorded schemas mark as secret. */
  readonly #passwords: Set<string>;

  constructor(readonly calls: RecordedCall[]) {
    openMaskedFields(calls);
    const lists = calls.filter(({ method }) => method === "tools/list");
    this.#passwords = new Set(lists.flatMap(({ outcome }) => passwordFields(outcome ?? null)));
    const keyOf = ({ method, params, isStateless }: RecordedCall): string =>
      keyOfRequest(method, askedFor(method, params), isStateless);
    for (const [key, all] of groupBy(calls, keyOf)) {
      const answered = all.filter(({ outcome, method }) => outcome || method === LISTEN);
      const matches = (answered.length > 0 ? answered : all) as MatchingCalls;
      this.#matches.set(key, matches);
      if (key.includes(MASK)) this.#withMasks.set(matches, askedFor(matches[0].method, matches[0].params));
    }
  }

  speaks(isStateless: boolean): boolean {
    return this.calls.some((call) => call.isStateless === isStateless && call.outcome?.result !== undefined);
  }

  find({ method, params, isStateless }: LiveRequest): MatchingCalls | undefined {
    const asked = askedFor(method, params);
    const matches = this.#matches.get(keyOfRequest(method, asked, isStateless));
    if (matches) return matches;
    const fitting = [...this.#withMasks].filter(
      ([[call], recorded]) =>
        call.method === method && call.isStateless === isStateless && jsonEqual(this.#filled(recorded, asked), asked),
    );
    // If several match, prefer the one with the least masked.
    const shown = (recorded: JsonObject): number => stringifyJson(recorded).replaceAll(MASK, "").length;
    return fitting.sort(([, a], [, b]) => shown(b) - shown(a))[0]?.[0];
  }

  /** Calls that differed in a secret look alike in the trace, so different outcomes cannot be told apart. */
  isAmbiguous(matches: MatchingCalls): boolean {
    const [first, ...others] = matches;
    return this.#withMasks.has(matches) && others.some(({ outcome }) => !jsonEqual(outcome, first.outcome));
  }

  isSameAnswer(recorded: JsonObject | undefined, live: JsonObject): boolean {
    const [before, now] = [choiceIn(recorded?.result ?? null), choiceIn(live.result ?? null)];
    return jsonEqual(this.#filled(before, now), now);
  }

  /** Of the most similar method, then the most similar tool, prompt or URI, the one with the fewest differences. */
  nearest({ method, params, isStateless }: LiveRequest): RecordedCall | undefined {
    const firsts = [...this.#matches.values()]
      .map(([first]) => first)
      .filter((call) => call.isStateless === isStateless);
    const asked = askedFor(method, params);
    const ofArea = narrowed(firsts, areaOf(method), (call) => areaOf(call.method));
    const ofMethod = narrowed(ofArea, method, (call) => call.method);
    const candidates = narrowed(ofMethod, subjectOf(params), (call) => subjectOf(call.params));
    const distances = candidates.map(
      (call) => diffJson(this.#filled(askedFor(call.method, call.params), asked), asked).length,
    );
    return candidates[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity))];
  }

  /** A mask in the trace matches only what a recorder could have masked, not arbitrary text. */
  #filled(recorded: Json, live: Json): Json {
    return fillMasks(recorded, live, (stored, text, key = "") => {
      if (stored !== MASK) return fitsMasks(stored, text);
      return isMaskedByName(key) || this.#passwords.has(key) || isDistinctive(text);
    });
  }
}

/** The user's choice in a form counts as an argument. Sampling results and roots vary by host, so they do not. */
export function askedFor(method: string, params: JsonObject): JsonObject {
  const essence = normalizedParams(method, params);
  if (essence.inputResponses !== undefined) essence.inputResponses = mapChildren(essence.inputResponses, choiceIn);
  return essence;
}

function choiceIn(answer: Json): Json {
  if (!isObject(answer)) return null;
  return answer.action === undefined ? {} : { action: answer.action, content: answer.content ?? {} };
}

function areaOf(method: string): string {
  return method.split("/", 1)[0] ?? "";
}

function narrowed(calls: RecordedCall[], wanted: string, nameOf: (call: RecordedCall) => string): RecordedCall[] {
  const names = new Set(calls.map(nameOf));
  const name = names.has(wanted) ? wanted : closest(wanted, names);
  return name === undefined ? calls : calls.filter((call) => nameOf(call) === name);
}

import { diffJson } from "../../json/diff.js";
import { jsonEqual } from "../../json/equal.js";
import { isObject, type Json, type JsonObject, mapChildren } from "../../json/value.js";
import { LISTEN } from "../../protocol/methods.js";
import { holdsMask } from "../../protocol/wire/recording.js";
import { groupBy } from "../../report/group-by.js";
import { Redactor } from "../../secrets/redact.js";
import { closest } from "../../text/suggest.js";
import { essenceOf, keyOfRequest, type RecordedCall, subjectOf } from "../calls.js";

export interface LiveRequest {
  method: string;
  params: JsonObject;
  isStateless: boolean;
}

/** Recorded calls that ask for the same, in their order. */
export type Takes = [RecordedCall, ...RecordedCall[]];

/** The recorded calls, by what they ask for. */
export class Script {
  readonly #takes = new Map<string, Takes>();
  /** Masks as the recorder did, whatever the user asks to be shown. */
  readonly #masker = new Redactor();

  constructor(readonly calls: RecordedCall[]) {
    this.#masker.addEnvironment(process.env);
    const keyOf = ({ method, params, isStateless }: RecordedCall): string =>
      keyOfRequest(method, askedFor(method, params), isStateless);
    for (const [key, all] of groupBy(calls, keyOf)) {
      const answered = all.filter(({ outcome, method }) => outcome || method === LISTEN);
      this.#takes.set(key, (answered.length > 0 ? answered : all) as Takes);
    }
  }

  speaks(isStateless: boolean): boolean {
    return this.calls.some((call) => call.isStateless === isStateless && call.outcome?.result !== undefined);
  }

  /** A mask in the trace stands for what the recorder would have masked, and not for any text at all. */
  find({ method, params, isStateless }: LiveRequest): Takes | undefined {
    const asked = askedFor(method, params);
    const takes = this.#takes.get(keyOfRequest(method, asked, isStateless));
    return takes ?? this.#takes.get(keyOfRequest(method, this.#masked(asked), isStateless));
  }

  /** Calls that differed in a secret look alike in the trace, so different outcomes cannot be told apart. */
  isAmbiguous([first, ...others]: Takes): boolean {
    const hasMask = holdsMask(askedFor(first.method, first.params));
    return hasMask && others.some(({ outcome }) => !jsonEqual(outcome, first.outcome));
  }

  isSameAnswer(recorded: JsonObject | undefined, live: JsonObject): boolean {
    const [before, now] = [choiceIn(recorded?.result ?? null), choiceIn(live.result ?? null)];
    return jsonEqual(before, now) || jsonEqual(before, this.#masked(now));
  }

  /** Of the most similar method, then the most similar tool, prompt or URI, the one with the fewest differences. */
  nearest({ method, params, isStateless }: LiveRequest): RecordedCall | undefined {
    const firsts = [...this.#takes.values()].map(([first]) => first).filter((call) => call.isStateless === isStateless);
    const asked = this.#masked(askedFor(method, params));
    const ofArea = narrowed(firsts, areaOf(method), (call) => areaOf(call.method));
    const ofMethod = narrowed(ofArea, method, (call) => call.method);
    const candidates = narrowed(ofMethod, subjectOf(params), (call) => subjectOf(call.params));
    const distances = candidates.map((call) => diffJson(askedFor(call.method, call.params), asked).length);
    return candidates[distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity))];
  }

  #masked(value: Json): Json {
    this.#masker.addData(value);
    return this.#masker.json(value);
  }
}

/** The user's choice in a form counts as an argument. A model's words and the roots differ from host to host. */
export function askedFor(method: string, params: JsonObject): JsonObject {
  const essence = essenceOf(method, params);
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

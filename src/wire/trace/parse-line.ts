import { NestingError, parseJson, stringifyJson } from "../../base/json/codec.js";
import { isObject, type Json, type JsonObject } from "../../base/json/value.js";
import { TRANSPORTS } from "../target/target.js";
import type { Frame, TraceEvent } from "./events.js";

/** Why a line is not an event, worded to continue a sentence about the line. */
export class LineFault extends Error {}

type Test = (value: Json | undefined) => boolean;

const text: Test = (value) => typeof value === "string";
const number: Test = (value) => typeof value === "number";
const anything: Test = () => true;
const yes: Test = (value) => value === true;
const maybe =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const nullOr =
  (test: Test): Test =>
  (value) =>
    value === null || test(value);
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const textsByName: Test = (value) => isObject(value) && Object.values(value).every(text);
const headers = listOf((pair) => Array.isArray(pair) && pair.length === 2 && pair.every(text));

const target: Test = (value) => {
  if (!isObject(value) || !maybe((name) => TRANSPORTS.some((each) => each === name))(value.transport)) return false;
  if (value.url !== undefined && !(text(value.url) && maybe(textsByName)(value.headers))) return false;
  if (value.url !== undefined && value.command === undefined) return true;
  return (
    text(value.command) && maybe(listOf(text))(value.args) && maybe(text)(value.cwd) && maybe(textsByName)(value.env)
  );
};

const FIELDS: Record<TraceEvent["kind"], Record<string, Test>> = {
  frame: {
    from: (value) => value === "client" || value === "server",
    text,
    exchange: maybe(number),
    eventId: maybe(text),
    invalidUtf8: maybe(yes),
    cut: maybe(yes),
    unterminated: maybe(yes),
  },
  open: { target, pid: maybe(number) },
  stderr: { text },
  exit: { code: nullOr(number), signal: nullOr(text) },
  "http-request": { exchange: number, method: text, url: text, headers },
  "http-response": { exchange: number, status: number, headers },
  "http-end": { exchange: number, error: maybe(text) },
  sse: { exchange: number, text },
  oauth: {
    step: text,
    method: text,
    url: text,
    headers,
    body: anything,
    status: maybe(number),
    response: anything,
    error: maybe(text),
  },
};

const KINDS = new Map(
  Object.entries(FIELDS).map(([kind, own]) => [kind, Object.entries({ connection: number, seq: number, ...own })]),
);

const MESSAGE_KEY = ',"message":';

/** The event on a line after the header, or nothing for a kind that we do not know. Throws a LineFault. */
export function parseEvent(line: string, maxNesting: number): TraceEvent | undefined {
  const { fields, parsed } = splitAtMessage(line, maxNesting) ?? parseWhole(line, maxNesting);
  if (typeof fields.kind !== "string") throw new LineFault('has no "kind"');
  const tests = KINDS.get(fields.kind);
  if (!tests) return undefined;
  if (!number(fields.timeMs)) throw fieldFault("timeMs", fields);
  const copy: JsonObject = { kind: fields.kind, at: fields.timeMs };
  for (const [name, test] of tests) {
    const value = fields[name];
    if (!test(value)) throw fieldFault(name, fields);
    if (value !== undefined) copy[name] = value;
  }
  const event = copy as unknown as TraceEvent;
  if (event.kind === "frame" && parsed !== undefined) event.parsed = parsed;
  return event;
}

interface Parts {
  /** With a frame's `message` turned into its `text`. */
  fields: JsonObject;
  parsed?: Frame["parsed"];
}

/** We write `message` last, so its text can be cut out of the line in the sender's own spelling. */
function splitAtMessage(line: string, maxNesting: number): Parts | undefined {
  const at = line.startsWith('{"kind":"frame"') && line.endsWith("}") ? line.indexOf(MESSAGE_KEY) : -1;
  if (at === -1) return undefined;
  try {
    const fields: JsonObject = JSON.parse(`${line.slice(0, at)}}`);
    fields.text = line.slice(at + MESSAGE_KEY.length, -1);
    return { fields, parsed: parseMessage(fields.text, maxNesting) };
  } catch {
    return undefined;
  }
}

function parseMessage(json: string, maxNesting: number): Json | Error {
  try {
    return parseJson(json, maxNesting);
  } catch (error) {
    if (error instanceof NestingError) return error;
    throw error;
  }
}

function parseWhole(line: string, maxNesting: number): Parts {
  let fields: Json;
  try {
    fields = parseJson(line, maxNesting + 1);
  } catch (error) {
    throw new LineFault(error instanceof NestingError ? "is nested too deeply" : "is not JSON");
  }
  if (!isObject(fields)) throw new LineFault("is not a JSON object");
  if (fields.kind !== "frame" || fields.message === undefined) return { fields };
  return { fields: { ...fields, text: stringifyJson(fields.message) }, parsed: fields.message };
}

function fieldFault(name: string, fields: JsonObject): LineFault {
  return new LineFault(`has ${fields[name] === undefined ? "no" : "a wrong"} "${name}"`);
}

import { InvalidArgumentError } from "commander";
import { didYouMean } from "../../base/text/suggest.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import type { Kinds, Option } from "../../services/config/options.js";

/** Turns a flag's text into its value. A repeatable flag also gets its value so far. */
export type Parser = (text: string, previous: never) => unknown;

export function positive(text: string): number {
  if (/^\d+$/.test(text) && Number(text) > 0 && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a whole number above 0.");
}

export function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

export function percent(text: string): number {
  if (/^\d+(?:\.\d+)?%?$/.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
  throw new InvalidArgumentError("It must be a percentage from 0 to 100.");
}

export function repeated(text: string, previous: string[] = []): string[] {
  return [...previous, text];
}

export function choice(values: readonly string[]): (text: string) => string {
  return (text) => {
    if (values.includes(text)) return text;
    throw new InvalidArgumentError(`It must be one of: ${values.join(", ")}.`);
  };
}

export function commaList(each = (text: string): string => text): (text: string, previous?: string[]) => string[] {
  return (text, previous = []) => {
    const items = text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
    if (items.length === 0) throw new InvalidArgumentError("It must name at least one.");
    return [...new Set([...previous, ...items.map(each)])];
  };
}

export function limit(text: string, previous: Record<string, number> = {}): Record<string, number> {
  const [name = "", value = ""] = text.split("=");
  if (Object.hasOwn(DEFAULT_LIMITS, name)) return { ...previous, [name]: positive(value) };
  throw new InvalidArgumentError(
    `There is no such limit. ${didYouMean(name, Object.keys(DEFAULT_LIMITS), "The limits are")}`,
  );
}

function shard(text: string): { index: number; total: number } {
  const [index = 0, total = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new InvalidArgumentError("Write it as i/n with i from 1 to n, as in 2/3.");
}

/** The name of the first of these flags that was given. */
export function firstGiven(flags: Record<string, unknown>): string | undefined {
  return Object.keys(flags).find((name) => flags[name]);
}

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function millisecondsIn(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(text) ?? [];
  return Number(amount) * (UNITS[unit] ?? Number.NaN);
}

/** Other flags take milliseconds and other programs seconds, so a bare number is refused. */
function duration(text: string): number {
  if (millisecondsIn(text) > 0) return millisecondsIn(text);
  throw new InvalidArgumentError("It must be a time above 0 with its unit, as in 500ms, 30s or 5m.");
}

function callsOrDuration(text: string): { calls?: number; durationMs?: number } {
  if (/^\d+$/.test(text)) return { calls: Number(text) };
  if (millisecondsIn(text) >= 0) return { durationMs: millisecondsIn(text) };
  throw new InvalidArgumentError("It must be a number of calls, or a time with its unit, as in 2s.");
}

function amount(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

function latency(text: string): number {
  return /[a-z]$/.test(text) ? duration(text) : amount(text);
}

/** A time can get more than 100% worse. */
function growth(text: string): number {
  if (/^\d+(?:\.\d+)?%?$/.test(text)) return Number.parseFloat(text);
  throw new InvalidArgumentError("It must be a percentage.");
}

/** A switch has no value to read. */
export function parserOf({ kind, choices }: Option): Parser | undefined {
  const text = choices && choice(choices);
  const parsers: Record<keyof Kinds, Parser | undefined> = {
    ...{ switch: undefined, text, texts: repeated, list: commaList(text), count: positive, limits: limit },
    ...{ amount, percent, growth, duration, latency, callsOrDuration, shard },
  };
  return parsers[kind];
}

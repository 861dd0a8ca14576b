import { stringifyJson } from "../../base/json/codec.js";
import { type Json, mapChildren, textAt } from "../../base/json/value.js";
import { asciiJson } from "../../base/text/escape.js";
import { type Piece, shellLine, shellWord } from "../../base/text/shell.js";
import type { Target } from "../../wire/target/target.js";
import { targetWords } from "../../wire/target/target-words.js";
import type { Case } from "./cases.js";
import type { FuzzOptions } from "./options.js";
import type { Secrets } from "./secrets.js";

const LONG_REPEAT = /(.{1,40}?)\1{39,}/g;
// No JSON that we print has this character unescaped, so it can mark where a variable goes.
const MARK = "\n";

/** A `call` for the user's shell. It is one line of ASCII arguments, with a variable in place of each secret. */
export function callLine(call: Case, flags: string[], target: Target, options: FuzzOptions, secrets: Secrets): string {
  const { protocolVersion, serverWords, logLevel, fixtures = {} } = options;
  const { roots = [], sampling, elicitation } = fixtures;
  const answer = elicitation?.content ?? elicitation?.action;
  const valued: [string, string | undefined][] = [
    ["--protocol-version", protocolVersion],
    ["--log-level", logLevel],
    ["--sampling", textAt(sampling, "content", "text")],
    ...roots.map(({ uri }): [string, string] => ["--root", uri]),
  ];
  const given = valued.flatMap(([flag, value]) =>
    value === undefined ? [] : [flag, options.redactor?.text(value) ?? value],
  );
  return [
    shellLine(["mcp-workbench", "call", call.tool]),
    jsonWord(call.args, secrets),
    shellLine([...flags, ...given]),
    answer !== undefined && `--elicit ${typeof answer === "string" ? shellLine([answer]) : jsonWord(answer, secrets)}`,
    serverWords ? shellLine(serverWords) : targetWords(target).join(" "),
  ]
    .filter(Boolean)
    .join(" ");
}

function jsonWord(value: Json, secrets: Secrets): string {
  const names = [...secrets.variables.values()];
  const marked = (part: Json): Json => {
    const name = typeof part === "string" ? secrets.variables.get(part) : undefined;
    return name ? `\u0001${names.indexOf(name)}\u0001` : mapChildren(part, marked);
  };
  const pieces = asciiJson(stringifyJson(marked(value)))
    .replace(/"\\u0001(\d+)\\u0001"/g, (_, index) => `"${MARK}${names[Number(index)]}${MARK}"`)
    .split(MARK)
    .flatMap((part, index) => (index % 2 === 1 ? { variable: part } : abridged(part)));
  return shellWord(pieces);
}

/** A 5,000-letter string would be truncated in a report, so the command has the shell generate it. */
function abridged(text: string): Piece[] {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const { 0: run, 1: unit = "", index } of text.matchAll(LONG_REPEAT)) {
    pieces.push(text.slice(copied, index), { unit, times: run.length / unit.length });
    copied = index + run.length;
  }
  return [...pieces, text.slice(copied)];
}

import { parseEvents } from "js-yaml";
import { positionsOf } from "../../base/files/yaml/events.js";
import { parseYaml } from "../../base/files/yaml/yaml.js";
import { jsonEqual } from "../../base/json/equal.js";
import { isObject, type Json, type JsonObject, listAt, textAt } from "../../base/json/value.js";
import { isProblem, Problem } from "../../base/report/problem.js";
import { indent } from "../../base/text/escape.js";
import type { TestDraft } from "./generate/tool-test.js";
import { testYaml, toYaml, withUniqueIds } from "./generate/write-suite.js";

const MOST_BRACKETS_TRIED = 20;

export interface Appended {
  /** The whole file. */
  text: string;
  /** The draft's, with a number if the file has that already. */
  id: string;
  /** The test alone, as it was written. */
  added: string;
}

interface Edit {
  at: number;
  insert: string;
  /** How many characters it replaces. */
  replaces?: number;
}

/**
 * Adds a test, whose act is a template, to the end of a suite's `tests`. It is an insertion, so all else stays as it
 * was typed. Each place that might do is tried by reading the result, which must differ by that test alone.
 */
export function appendTest(text: string, file: string, draft: TestDraft): Appended {
  const { value, locate } = parseYaml(text, file);
  if (!isObject(value) || !textAt(value, "apiVersion")?.startsWith("mcp-workbench.dev/"))
    throw new Problem({ code: "file", message: `${file} is not a YAML suite.`, help: "Choose another file." });
  const taken = ["setup", "tests", "teardown"].flatMap((part) => listAt(value, part));
  const others = taken.map((test) => ({ ...draft, id: textAt(test, "id") ?? "" }));
  const { id } = withUniqueIds([...others, draft]).at(-1) ?? draft;
  const item = testYaml({ ...draft, id }, draft.act).replace(/^ {2}/gm, "");
  const [test = null] = listAt(parseYaml(item, file).value);
  const wanted = { ...value, tests: [...listAt(value, "tests"), test] };
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  for (const { at, insert, replaces = 0 } of edits(text, value, item, toYaml(test, 0).trimEnd())) {
    const edited = text.slice(0, at) + insert.replaceAll("\n", lineEnd) + text.slice(at + replaces);
    if (jsonEqual(tryReading(edited, file), wanted))
      return { text: edited, id, added: insert.replace(/^,?\s*\n|^,? (?=\{)/, "") };
  }
  throw new Problem({
    code: "file",
    message: `No test can be added to ${file} without changing something else in it.`,
    help: 'Write "tests" as a plain list, not an alias, and end the file with a line break. Or choose another file.',
    location: locate(["tests"], "key"),
  });
}

function* edits(text: string, suite: JsonObject, block: string, flow: string): Generator<Edit> {
  const positions = positionsOf(parseEvents(text, {}), text);
  const keyStart = (name: string): number => positions.start(positions.find([name]).key ?? 0);
  const list = positions.find(["tests"]).value;
  const [start, count] = [positions.start(list), listAt(suite, "tests").length];
  const margin = marginAt(text, keyStart("apiVersion"));
  const later = suite.tests === undefined ? [] : Object.keys(suite).map(keyStart);
  const next = Math.min(...later.filter((offset) => offset > keyStart("tests")), documentEnd(text, positions.start(0)));
  const end = next === text.length ? next : lineStart(text, next);
  if (suite.tests === undefined) {
    yield* afterLines(text, end, margin, indent(`tests:\n${indent(block, "  ")}`, margin));
  } else if (suite.tests === null) {
    yield* afterLines(text, end, margin, indent(block, `${margin}  `));
    // `tests: null` is the one case in which a word has to go.
    yield { at: start, replaces: positions.end(list) - start, insert: `[\n${margin}    ${flow} ]` };
  } else if (text[start] === "[") {
    yield* inBrackets(text, start, next, count > 0, `\n${margin}    ${flow}`);
  } else if (Array.isArray(suite.tests)) {
    const dash = marginAt(text, start);
    const isAiry = count === 1 || /(?:\r\n|\r(?!\n)|\n){2} *- /.test(text.slice(start, end));
    if (isAiry) yield* afterLines(text, end, dash, `\n${indent(block, dash)}`);
    yield* afterLines(text, end, dash, indent(block, dash));
  }
}

function documentEnd(text: string, start: number): number {
  const marker = /^(?:---|\.\.\.)(?=\s|$)/gm;
  marker.lastIndex = start;
  return marker.exec(text)?.index ?? text.length;
}

/** First before the blank lines and comments that lead up to `end`, which are about what follows. Then after them. */
function* afterLines(text: string, end: number, margin: string, lines: string): Generator<Edit> {
  const isLeadIn = new RegExp(`^(?:\\s*| {0,${margin.length}}#.*\\s*)$`);
  let at = end;
  for (const line of text
    .slice(0, end)
    .split(/(?<=\n|\r(?!\n))/)
    .reverse()) {
    if (!isLeadIn.test(line)) break;
    at -= line.length;
  }
  for (const place of new Set([at, end]))
    yield { at: place, insert: /[\r\n]/.test(text.charAt(place - 1)) ? lines : `\n${lines}` };
}

/** The parser does not say where a list closes, and a comment after it may hold a bracket too. */
function* inBrackets(text: string, start: number, end: number, hasItems: boolean, item: string): Generator<Edit> {
  const brackets = [...text.slice(start, end).matchAll(/\]/g)].slice(-MOST_BRACKETS_TRIED).reverse();
  for (const { index } of brackets) {
    const closing = start + index;
    for (const at of new Set([text.slice(0, closing).trimEnd().length, closing])) {
      yield { at, insert: hasItems && text[at - 1] !== "," ? `,${item}` : item };
      // After a comment, the comma may be there already, and may not start a line's first column.
      if (at === closing)
        yield* [
          { at, insert: item },
          { at, insert: item.replace("{", ", {") },
        ];
    }
  }
}

function lineStart(text: string, offset: number): number {
  return 1 + Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset));
}

function marginAt(text: string, offset: number): string {
  return /^ */.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function tryReading(text: string, file: string): Json | undefined {
  try {
    return parseYaml(text, file).value;
  } catch (error) {
    if (isProblem(error)) return undefined;
    throw error;
  }
}

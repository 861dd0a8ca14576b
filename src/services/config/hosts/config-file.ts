import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { SourceText } from "../../../base/files/source-text.js";
import { numberAsTyped } from "../../../base/json/exact-number.js";
import { type Json, type JsonObject, type Steps, setOwn } from "../../../base/json/value.js";
import { type Location, Problem } from "../../../base/report/problem.js";
import { escapeRegExp } from "../../../base/text/escape.js";

/** A host's file as data, with numbers as they were written. */
export interface ConfigFile {
  path: string;
  data: Json;
  /** The place of the value at these steps, or of the nearest one around it. */
  locate: (steps: Steps) => Location;
}

const JSON_FAULTS: Record<string, string> = {
  InvalidSymbol: "this is not a JSON value (text needs double quotes)",
  InvalidEscapeCharacter: "a backslash starts no escape (write \\\\ or / in a Windows path)",
  InvalidUnicode: "\\u needs four hex digits (write \\\\ or / in a Windows path)",
  UnexpectedEndOfString: "a string is not closed",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more after the end of the document",
};

export function parseJsonFile(path: string, text: string): ConfigFile {
  const source = new SourceText(path, text);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) {
    const code = printParseErrorCode(first.error);
    const reason = JSON_FAULTS[code] ?? code.replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw syntaxProblem("JSON", reason, source.locate(first.offset, first.length));
  }
  const locate = (steps: Steps): Location => {
    const node = tree && findNodeAtLocation(tree, [...steps]);
    return node || steps.length === 0 ? source.locate(node?.offset ?? 0, node?.length) : locate(steps.slice(0, -1));
  };
  return { path, data: tree ? toJson(tree, text) : {}, locate };
}

function toJson(node: Node, text: string): Json {
  if (node.type === "number") return numberAsTyped(text.slice(node.offset, node.offset + node.length));
  if (node.type === "array") return (node.children ?? []).map((item) => toJson(item, text));
  if (node.type !== "object") return node.value;
  const object: JsonObject = {};
  for (const { children: [key, value] = [] } of node.children ?? []) {
    if (key && value) setOwn(object, key.value, toJson(value, text));
  }
  return object;
}

// Strings and comments, to be passed over, or else a value that starts like a number.
const TOML_TOKEN =
  /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|(?=[+\-\d])(?<=[=[,]\s*|\n[ \t]*)([+-]?\d[\w.:+-]*)(?=[ \t]*(?:[,\]}#\r\n]|$))/gs;

export async function parseTomlFile(path: string, text: string): Promise<ConfigFile> {
  const { parse, TomlError } = await import("smol-toml");
  const source = new SourceText(path, text);
  try {
    parse(text, { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const lineStart = text.split("\n", error.line - 1).reduce((offset, line) => offset + line.length + 1, 0);
    const reason = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
    throw syntaxProblem("TOML", reason, source.locate(lineStart + error.column - 1));
  }
  // The parser keeps neither a number's spelling nor any position, so numbers are quoted and keys are searched for.
  const data = parse(text.replace(TOML_TOKEN, (token, number) => (number ? `"${token}"` : token))) as Json;
  const locate = (steps: Steps): Location =>
    source.locate(steps.reduce((from: number, key) => findKey(text, key, from), 0));
  return { path, data, locate };
}

function findKey(text: string, key: string | number, from: number): number {
  const escaped = escapeRegExp(String(key));
  const pattern = new RegExp(`(?<=(?:^|[[.{,])[ \\t]*["']?)${escaped}["']?[ \\t]*[=.\\]]`, "gm");
  pattern.lastIndex = from;
  return typeof key === "number" ? from : (pattern.exec(text)?.index ?? from);
}

function syntaxProblem(format: string, reason: string, location: Location): Problem {
  return new Problem({ code: "file", message: `The file is not valid ${format}: ${reason}.`, location });
}

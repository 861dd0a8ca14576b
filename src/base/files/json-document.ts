import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import { NestingError, parseJson } from "../json/codec.js";
import type { Json, Steps } from "../json/value.js";
import { type Location, Problem } from "../report/problem.js";
import { readText } from "./read-text.js";
import { SourceText } from "./source-text.js";
import type { Document } from "./yaml/yaml.js";

export function readJsonDocument(file: string): Document {
  return parseJsonDocument(readText(file), file);
}

/** Parses strict JSON. Positions are worked out only when one is asked for, as a good file needs none. */
export function parseJsonDocument(text: string, file: string): Document {
  const source = new SourceText(file, text);
  let tree: Node | undefined;
  function locate(steps: Steps, part: "key" | "value" = "value"): Location {
    tree ??= parseTree(text);
    const node = tree && findNodeAtLocation(tree, [...steps]);
    if (!node) return steps.length > 0 ? locate(steps.slice(0, -1), part) : source.locate(0);
    const key = part === "key" && node.parent?.type === "property" ? node.parent.children?.[0] : undefined;
    const { offset, length } = key ?? node;
    return source.locate(offset, length);
  }
  return { file, value: parseStrictly(source), locate, plainText: () => undefined, isAliased: () => false };
}

function parseStrictly(source: SourceText): Json {
  const { text, file } = source;
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof NestingError) {
      throw new Problem({ code: "file", message: `Cannot read ${file}: ${error.message}.` });
    }
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const { offset = 0, length } = errors[0] ?? {};
    const location = source.locate(offset, length);
    throw new Problem({ code: "file", message: `${file} is not valid JSON.`, help: causeAt(text, offset), location });
  }
}

function causeAt(text: string, offset: number): string | undefined {
  const [before, rest] = [text.slice(0, offset).trimEnd(), text.slice(offset)];
  if (/^<{7} /m.test(text)) return "It holds a merge conflict. Resolve it; a snapshot can be taken again.";
  if (/^\/[/*]/.test(rest)) return "JSON has no comments.";
  if (before.endsWith(",") && /^[\]}]/.test(rest)) return "Remove the comma before this bracket.";
  if (/^['\u2018\u201c]/.test(rest)) return "JSON wants plain double quotes.";
  if (/[\w"\]}]$/.test(before) && /^["{[]/.test(rest)) return "A comma or a colon is missing before this.";
  return rest.trim() === "" ? "It ends too early." : undefined;
}

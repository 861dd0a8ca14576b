import { parseJsonAsTyped } from "../../json/codec.js";
import type { Json } from "../../json/value.js";
import { messageOf, usageProblem } from "../../report/problem.js";

/** One `key=text` or `key:=JSON` word of a command line. */
export interface Assignment {
  key: string;
  text: string;
  /** Set for `:=`. */
  json?: Json;
}

export function parseAssignment(word: string): Assignment {
  const [, key, colon, text = ""] = /^([^=]*?)(:?)=(.*)$/s.exec(word) ?? [];
  if (!key) {
    throw usageProblem(
      `The argument ${JSON.stringify(word)} is not of the form key=value.`,
      "Write key=value, or key:=JSON for raw JSON. Quote a value that has spaces: key='two words'.",
    );
  }
  if (!colon) return { key, text };
  try {
    return { key, text, json: parseJsonAsTyped(text) };
  } catch (error) {
    throw usageProblem(
      `The value of "${key}" is not JSON: ${messageOf(error)}.`,
      `Put the word in single quotes, so that the shell keeps its double quotes: '${key}:={"a":1}'. For text, write ${key}=text.`,
    );
  }
}

import { readFileSync } from "node:fs";
import { Problem } from "../report/problem.js";
import { fileProblem } from "./file-problem.js";
import { SourceText } from "./source-text.js";

/** Reads a file as editors and shells save it: UTF-8 or UTF-16, with or without a byte order mark. */
export function readText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw fileProblem("read", file, error);
  }
  return decodeText(bytes, file);
}

export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const text = new TextDecoder(encoding).decode(bytes);
    throw new Problem({
      code: "file",
      message: `The file is not valid ${encoding.toUpperCase()}.`,
      help: "Save it as UTF-8. Guessing another encoding could change the values that it holds.",
      location: new SourceText(file, text).locate(Math.max(0, text.indexOf("\ufffd"))),
    });
  }
}

export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  // Without a mark, UTF-16 shows in the zero half of a first character that is ASCII.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

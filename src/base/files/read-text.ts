import { readFileSync } from "node:fs";
import { Problem } from "../report/problem.js";
import { fileProblem } from "./file-problem.js";

export function readText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw fileProblem("read", file, error);
  }
  return decodeText(bytes, file);
}

/** Decodes by the byte order mark, or else as strict UTF-8. */
export function decodeText(bytes: Uint8Array, file: string): string {
  return decoderFor(bytes, file)(bytes);
}

/** The same for a text that begins with `start`, and comes in parts. Each but the last is given with `stream`. */
export function decoderFor(
  start: Uint8Array,
  file: string,
): (bytes?: Uint8Array, options?: { stream: true }) => string {
  const encoding = encodingOf(start);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes, options) => {
    try {
      const text = decoder.decode(bytes, options);
      // UTF-32, or UTF-16 without its mark, decodes without an error, but not to text.
      if (text.slice(0, 2).includes("\0")) throw new TypeError();
      return text;
    } catch {
      throw new Problem({
        code: "file",
        message: `The file is not valid ${encoding.toUpperCase()} text.`,
        help: "Save it as UTF-8. UTF-16 is read only with a byte order mark.",
        location: { file, line: 1, column: 1 },
      });
    }
  };
}

export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

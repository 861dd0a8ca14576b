import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { fileProblem } from "../../../base/files/file-problem.js";
import { decodeText } from "../../../base/files/read-text.js";
import { writeAtomicIf } from "../../../base/files/write/write-atomic.js";

export interface TextFile {
  text: string;
  /** A digest of its bytes, so that a later write can detect changes. */
  version: string;
}

/** `name` is what messages call it. Absent if there is no such file. */
export function readTextFile(path: string, name: string): TextFile | undefined {
  const bytes = bytesOf(path, name);
  return bytes && { text: decodeText(bytes, name), version: versionOf(bytes) };
}

/**
 * Replaces the file, as UTF-8, if it still has that version. With none it must not exist.
 * Returns the new version, or nothing if the file is not what was expected.
 */
export function writeTextFile(path: string, name: string, text: string, expected?: string): string | undefined {
  const bytes = Buffer.from(text);
  const isAsExpected = (): boolean => {
    const now = bytesOf(path, name);
    return (now && versionOf(now)) === expected;
  };
  return writeAtomicIf(isAsExpected, path, bytes) ? versionOf(bytes) : undefined;
}

/** The editor uses only `\n`. Lines around an edit keep their line ends, and edited lines get the first line's. */
export function withLineEndsOf(original: string, edited: string): string {
  const split = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);
  const [olds, news] = [split(original), split(edited)];
  const isSame = (index: number): boolean => withPlainLineEnds(olds.at(index) ?? "") === news.at(index);
  const most = Math.min(olds.length, news.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(head)) head++;
  while (head + tail < most && isSame(-1 - tail)) tail++;
  const changed = news.slice(head, news.length - tail).join("");
  const end = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  return [...olds.slice(0, head), changed.replaceAll("\n", end), ...olds.slice(olds.length - tail)].join("");
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

function bytesOf(path: string, name: string): Buffer | undefined {
  try {
    return existsSync(path) ? readFileSync(path) : undefined;
  } catch (error) {
    throw fileProblem("read", name, error);
  }
}

function versionOf(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("base64url");
}

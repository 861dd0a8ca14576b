import type { Readable } from "node:stream";

/** Hands over each line that is not blank, or `undefined` in place of one longer than `maxLength`. */
export function readLines(input: Readable, maxLength: number, onLine: (line: string | undefined) => void): void {
  let line: string | undefined = "";
  const endLine = (): void => {
    if (line?.trim() !== "") onLine(line);
    line = "";
  };
  input.setEncoding("utf8");
  input.on("data", (chunk: string) => {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) endLine();
      if (line !== undefined) line = line.length + piece.length > maxLength ? undefined : line + piece;
    }
  });
  input.on("end", endLine);
}

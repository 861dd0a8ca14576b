import { expect, test } from "vitest";
import { LineSplitter } from "../../src/wire/trace/line-splitter.js";
import { SseParser } from "../../src/wire/transport/sse-parser.js";
import { anyText, chunked, forAll, some } from "./support.js";

function linesOf(chunks: Buffer[], maxBytes: number) {
  const lines = [];
  const splitter = new LineSplitter(maxBytes, (line, isWhole) => lines.push({ hex: line.toString("hex"), isWhole }));
  for (const chunk of chunks) splitter.push(chunk);
  splitter.flush();
  return lines;
}

test("lines come out byte for byte, however the stream is cut", () =>
  forAll((rng) => {
    const lines = some(rng, 8, () =>
      Buffer.concat([Buffer.from(anyText(rng)), Buffer.from(some(rng, 2, () => rng.pick([0xff, 0, 13])))]),
    );
    const bytes = Buffer.concat(lines.flatMap((line) => [line, Buffer.from("\n")]));
    expect(linesOf(chunked(rng, bytes), 1000)).toEqual(
      lines.map((line) => ({ hex: line.toString("hex"), isWhole: true })),
    );
  }));

test("a line is marked as cut just when it is beyond the limit, and none of its bytes is lost", () =>
  forAll((rng) => {
    const lengths = some(rng, 8, () => rng.between(0, 30));
    const bytes = Buffer.from(lengths.map((length) => `${"x".repeat(length)}\n`).join(""));
    const seen = [{ length: 0, isCut: false }];
    const splitter = new LineSplitter(15, (piece, isWhole, isEnded) => {
      seen.at(-1).length += piece.length;
      seen.at(-1).isCut ||= !isWhole;
      if (isEnded) seen.push({ length: 0, isCut: false });
    });
    for (const chunk of chunked(rng, bytes)) {
      splitter.push(chunk);
      expect(splitter.unfinishedBytes).toBeLessThanOrEqual(15);
    }
    expect(seen.slice(0, -1)).toEqual(lengths.map((length) => ({ length, isCut: length > 15 })));
  }));

test("events come out as they were written, with any line end and however the stream is cut", () =>
  forAll((rng) => {
    const end = rng.pick(["\n", "\r\n", "\r"]);
    const events = some(rng, 5, () => ({
      name: rng.pick([undefined, "endpoint"]),
      id: rng.pick([undefined, `id${anyText(rng)}`]),
      data: [anyText(rng), ...some(rng, 2, () => anyText(rng))].join("\n"),
    }));
    const stream = events.flatMap(({ name, id, data }) => [
      ...(name ? [`event:${rng.pick(["", " "])}${name}`] : []),
      ...data.split("\n").flatMap((line) => [`data: ${line}`, ...some(rng, 1, () => ": comment")]),
      ...(id ? [`id: ${id}`] : []),
      "",
      ...some(rng, 1, () => ""),
    ]);
    const bytes = Buffer.from(`${rng.pick(["", "\ufeff"])}${stream.map((line) => line + end).join("")}`);
    const seen = [];
    const parser = new SseParser(10_000, ({ name, id, data }) => seen.push({ name, id, data: data.toString() }));
    for (const chunk of chunked(rng, bytes)) parser.push(chunk);
    expect(seen).toEqual(events);
  }));

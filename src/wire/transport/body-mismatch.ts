import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders } from "node:http";
import { Problem } from "../../base/report/problem.js";
import { BODY_MISMATCH, type Frame, readFrame } from "../trace/events.js";

/** A body that no client can read, because its headers describe another. */
export class BodyMismatch extends Problem {
  constructor(fault: string) {
    super({
      code: "bad-response",
      message: `${BODY_MISMATCH}${fault}.`,
      help: "Content-Length counts the bytes that are sent, not characters. A proxy that packs or unpacks a body must correct both that and Content-Encoding.",
    });
  }
}

/** Judges the first bytes of a body, after any unpacking. */
export function packedMismatch(start: Buffer, headers: IncomingHttpHeaders): BodyMismatch | undefined {
  const coding = headers["content-encoding"];
  if (start[0] === 0x1f && start[1] === 0x8b) {
    return new BodyMismatch(
      `it is gzip data ${coding ? "even after Content-Encoding is undone" : "with no Content-Encoding"}`,
    );
  }
  const isZstd = coding?.toLowerCase() === "zstd" && !isUtf8(start.subarray(0, 4));
  return isZstd ? new BodyMismatch("it is packed with zstd, which the request did not offer") : undefined;
}

/** A Content-Length that is too small cuts the JSON short. */
export function lengthMismatch(frame: Frame, headers: IncomingHttpHeaders, nesting: number): BodyMismatch | undefined {
  const length = headers["content-length"];
  const error = length === undefined ? undefined : readFrame(frame, nesting);
  if (!(error instanceof Error)) return undefined;
  const position = /position (\d+)/.exec(error.message)?.[1];
  const stopsShort = /end of JSON/.test(error.message) || Number(position) >= frame.text.length;
  return stopsShort ? new BodyMismatch("its JSON is unfinished where Content-Length says that it ends") : undefined;
}

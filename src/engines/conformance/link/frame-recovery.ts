import { tryParseJson } from "../../../base/json/codec.js";
import type { Json } from "../../../base/json/value.js";

const MOST_HELD = 4 * 1024 * 1024;

/** Recovers messages from badly framed output. The wire rules report the framing; this lets the other checks go on. */
export class FrameRecovery {
  #held: string | undefined;

  /** Takes a line that is not a message, and returns a message if the line completes or contains one. */
  take(line: string): Json | undefined {
    if (line.trimEnd() === "{") this.#held = "";
    if (this.#held === undefined) return tryParseJson(line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1));
    const text = this.#held + line;
    const isLast = line.trimEnd() === "}";
    this.#held = isLast || text.length > MOST_HELD ? undefined : text;
    return isLast ? tryParseJson(text) : undefined;
  }
}

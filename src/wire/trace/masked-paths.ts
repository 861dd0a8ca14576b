import { toPointer } from "../../base/json/steps.js";
import { MASK } from "../../base/secrets/redact.js";
import { maskedPaths } from "../../base/secrets/stored-masks.js";
import { truncate } from "../../base/text/escape.js";
import { DEFAULT_LIMITS } from "../../base/util/limits.js";
import { type Frame, readFrame } from "./events.js";

const MOST_NAMED = 10;

/** Where the messages of a trace hold masks. */
export class MaskedPaths {
  readonly #named: string[] = [];
  #count = 0;

  constructor(private readonly nesting = DEFAULT_LIMITS.nesting) {}

  see(frame: Frame & { line?: number }): void {
    if (!frame.text.includes(MASK)) return;
    const value = readFrame(frame, this.nesting);
    for (const steps of value instanceof Error ? [] : maskedPaths(value)) {
      if (++this.#count <= MOST_NAMED) this.#named.push(`line ${frame.line} ${truncate(toPointer(steps), 200)}`);
    }
  }

  /** As in `line 5 /params/arguments/password and 2 more`. Empty if there are none. */
  get text(): string {
    return this.#named.join(", ") + (this.#count > MOST_NAMED ? ` and ${this.#count - MOST_NAMED} more` : "");
  }
}

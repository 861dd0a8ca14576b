import { isObject } from "../../../../base/json/value.js";
import type { Frame, Stamp } from "../../../trace/events.js";
import { INVALID_JSON, nearAnswerId } from "../../near-answer.js";
import type { Conversation } from "../conversation.js";
import type { Judge } from "../judge.js";

type Line = Frame & Stamp;

const MOST_HELD_LINES = 2000;
const MOST_HELD_LENGTH = 256 * 1024;

/** Tells stray output from a message that is framed wrongly. Lines that may be parts of one are held back. */
export class StdoutRules {
  hasExited = false;
  #held: Line[] = [];
  #text = "";

  constructor(
    private readonly judge: Judge,
    private readonly conversation: Conversation,
  ) {}

  message(line: Line): void {
    this.finish();
    this.judge.rule("stdio/stdout-only-messages", this.conversation);
    this.judge.rule("stdio/one-line-per-message", this.conversation);
    if (line.unterminated) this.#misframed(line, "The server wrote a message with no newline after it.");
  }

  other(line: Line, isJson: boolean): void {
    const { text } = line;
    if (this.#held.length === 0) {
      if (text.trim() === "") return;
      if (isJson || !text.startsWith("{")) return void this.#stray(line);
      if (/\}\s*\{\s*"(?:jsonrpc|id|result|method)"/.test(text) && text.includes('"jsonrpc"')) {
        return void this.#misframed(line, "The server wrote several messages on one line.");
      }
      // Stopping a server can cut its last message short.
      if ((this.hasExited || line.unterminated) && text.includes('"jsonrpc"')) return;
    }
    this.#held.push(line);
    this.#text += `${text}\n`;
    if (/^\S.*\}\s*$|^\}\s*$/.test(text) && isMessage(this.#text)) {
      this.#misframed(
        { ...line, text: this.#text, parsed: undefined },
        "The server spread a message over several lines.",
      );
      this.#release();
    } else if (this.#held.length > MOST_HELD_LINES || this.#text.length > MOST_HELD_LENGTH) this.finish();
  }

  finish(): void {
    if (this.#held.length === 0) return;
    // A raw line break in a string leaves the rest of the answer on the following lines.
    let isInAnswer = false;
    for (const frame of this.#release()) {
      if (nearAnswerId(frame.text, frame.parsed) !== undefined) {
        this.judge.rule("jsonrpc/valid-json", { revision: this.conversation.revision, frame }, `${INVALID_JSON}.`);
        isInAnswer = true;
      } else if (!isInAnswer) this.#stray(frame);
      if (/\}\s*$/.test(frame.text.slice(-100))) isInAnswer = false;
    }
  }

  #release(): Line[] {
    this.#text = "";
    return this.#held.splice(0);
  }

  #stray(frame: Line): void {
    const context = { revision: this.conversation.revision, frame };
    this.judge.rule("stdio/stdout-only-messages", context, "The server wrote to stdout what is not an MCP message.");
  }

  #misframed(frame: Line, fault: string): void {
    this.judge.rule("stdio/one-line-per-message", { revision: this.conversation.revision, frame }, fault);
  }
}

function isMessage(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) && value.jsonrpc !== undefined;
  } catch {
    return false;
  }
}

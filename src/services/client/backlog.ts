import { raiseHint } from "../../base/report/advice.js";
import { Problem } from "../../base/report/problem.js";

const OVERHEAD_BYTES = 1000;
// A few large answers do not count as a backlog.
const ALWAYS_ALLOWED = 16;

/** Our answers that the server has not read yet. A server that asks without reading could otherwise fill our memory. */
export class Backlog {
  #count = 0;
  #bytes = 0;

  constructor(private readonly mostBytes: number) {}

  /** Counts an answer until `sending` settles. Returns the problem once there are too many. */
  add(text: string, sending: Promise<unknown>): Problem | undefined {
    const size = text.length + OVERHEAD_BYTES;
    const remove = (): void => {
      this.#count--;
      this.#bytes -= size;
    };
    sending.then(remove, remove);
    this.#count++;
    this.#bytes += size;
    if (this.#count <= ALWAYS_ALLOWED || this.#bytes <= this.mostBytes) return undefined;
    return new Problem({
      code: "limit",
      message: `The server sends requests faster than it reads the answers: ${this.#count} are waiting.`,
      help: raiseHint("unreadBytes"),
    });
  }
}

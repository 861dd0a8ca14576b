import { StringDecoder } from "node:string_decoder";
import { LogLines } from "../../base/secrets/log-lines.js";
import { LONGEST_SECRET } from "../../base/secrets/redact.js";
import { LineSplitter } from "../trace/line-splitter.js";
import type { TrafficLog } from "../trace/traffic-log.js";

/** Logs what it is given as lines of the server's stderr. A line too long to wait for is logged in parts. */
export class StderrLines {
  readonly #lines: LineSplitter;
  readonly #secrets: LogLines;
  readonly #decoder = new StringDecoder();
  /** The end of the last part. Parts are masked one by one, so no secret may lie across two. */
  #held = "";

  constructor(private readonly log: TrafficLog) {
    this.#secrets = new LogLines(log.redactor);
    this.#lines = new LineSplitter(log.limits.stderrBytes, (bytes, isWhole, isEnded) => {
      this.#held += this.#decoder.write(bytes);
      if (isWhole || isEnded) this.#endLine();
      else this.#endPart();
    });
  }

  push(chunk: Buffer): void {
    this.#lines.push(chunk);
  }

  /** Logs the partial line without waiting for its newline. */
  flush(): void {
    this.#lines.flush();
    if (this.#held) this.#endLine();
  }

  #endLine(): void {
    const text = (this.#held + this.#decoder.end()).replace(/\r$/, "");
    this.#secrets.see(text);
    this.log.add({ kind: "stderr", text });
    this.#held = "";
  }

  #endPart(): void {
    if (this.#held.length <= 2 * LONGEST_SECRET) return;
    const cut = this.log.redactor.cutOutsideSecrets(this.#held, this.#held.length - LONGEST_SECRET);
    this.log.add({ kind: "stderr", text: this.#held.slice(0, cut) });
    this.#held = this.#held.slice(cut);
  }
}

const LONGEST_HELD = 8192;
const FIRST_DATA = /(?<=^|[\r\n])(data: ?)([^\r\n]*)(?=[\r\n])/;

/**
 * An HTTP+SSE stream begins by saying where to POST. If that is an absolute URL, a client would reject it for not being
 * on the proxy's origin, or bypass the proxy. Only that line is buffered until it is complete.
 */
export class EndpointRewriter {
  #held = "";
  #isDone = false;

  constructor(private readonly throughProxy: (url: string) => string) {}

  /** The bytes to send on for this chunk. */
  push(chunk: Buffer): Buffer {
    if (this.#isDone) return chunk;
    // Latin-1 maps bytes to characters one to one.
    let text = this.#held + chunk.toString("latin1");
    this.#isDone = FIRST_DATA.test(text) || text.length > LONGEST_HELD;
    text = text.replace(FIRST_DATA, (_, field: string, url: string) => field + this.throughProxy(url));
    const end = this.#isDone ? text.length : Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    this.#held = text.slice(end);
    return Buffer.from(text.slice(0, end), "latin1");
  }

  get rest(): Buffer {
    return Buffer.from(this.#held, "latin1");
  }
}

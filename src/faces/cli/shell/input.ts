import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import { decoderFor } from "../../../base/files/read-text.js";

export type Completions = [candidates: string[], replaced: string];

interface Settings {
  /** The latest first. */
  history: string[];
  complete(line: string): Promise<Completions>;
  /** Ctrl-C at a terminal. Returns whether there was something to cancel. */
  interrupt(): boolean;
  signal: AbortSignal;
}

const MOST_RECALLED = 500;

/** A person is typing, and can see a prompt. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && (process.stderr.isTTY || process.stdout.isTTY));
}

/** The lines of stdin. At a terminal they can be edited, completed and recalled. */
export class Input {
  readonly #editor: Interface | undefined;
  readonly #waiting: string[] = [];
  #hasEnded = false;
  #failure: unknown;
  #kind: "command" | "answer" | "secret" = "command";
  #wake = (): void => {};

  constructor({ history, complete, interrupt, signal }: Settings) {
    if (!isInteractive()) {
      void this.#readScript();
      return;
    }
    const screen = this.#screen();
    const editor = createInterface({
      ...{ input: process.stdin, output: screen, terminal: true, prompt: "" },
      ...{ history, historySize: MOST_RECALLED, removeHistoryDuplicates: true, crlfDelay: Infinity, signal },
      completer: (line: string, done: (error: null, found: Completions) => void) => {
        const none: Completions = [[], line];
        const found = this.#kind === "command" ? complete(line).catch(() => none) : Promise.resolve(none);
        void found.then((completions) => done(null, completions));
      },
    });
    editor.on("line", (line) => {
      this.#waiting.push(line);
      this.#wake();
    });
    editor.on("close", () => {
      this.#hasEnded = true;
      this.#wake();
    });
    editor.on("history", (lines) => this.#kind === "command" || lines.shift());
    editor.on("SIGINT", () => {
      // As in any terminal, it also drops what was typed ahead.
      this.#waiting.length = 0;
      this.#clearLine();
      screen.write("^C");
      screen.write("\r\n");
      if (!interrupt()) editor.prompt();
    });
    this.#editor = editor;
  }

  /** The next line. Undefined at the end of the input, or once the signal has fired. */
  async read(
    prompt: string,
    kind: "command" | "answer" | "secret" = "command",
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const wake = (): void => this.#wake();
    signal?.addEventListener("abort", wake);
    if (this.#waiting.length === 0 && !this.#hasEnded && !signal?.aborted) {
      this.#editor?.setPrompt(prompt);
      this.#editor?.prompt(true);
      this.#kind = kind;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      // Half an answer must not become the start of a command.
      if (signal?.aborted && this.#editor?.line) this.#clearLine();
      this.#kind = "command";
      this.#editor?.setPrompt("");
    }
    signal?.removeEventListener("abort", wake);
    if (this.#failure && this.#waiting.length === 0) throw this.#failure;
    return signal?.aborted ? undefined : this.#waiting.shift();
  }

  close(): void {
    if (this.#editor) this.#editor.close();
    else process.stdin.destroy();
  }

  /** Not with readline, which would put U+FFFD in place of bytes that are not UTF-8. */
  async #readScript(): Promise<void> {
    let decode: ReturnType<typeof decoderFor> | undefined;
    let rest = "";
    try {
      for await (const bytes of process.stdin) {
        decode ??= decoderFor(bytes, "stdin");
        const lines = (rest + decode(bytes, { stream: true })).split(/\r?\n|\r(?!$)/);
        rest = lines.pop() ?? "";
        for (const line of lines) this.#waiting.push(line);
        if (lines.length > 0) this.#wake();
      }
      this.#waiting.push(rest + (decode?.() ?? ""));
    } catch (error) {
      this.#failure = error;
    }
    this.#hasEnded = true;
    this.#wake();
  }

  #clearLine(): void {
    this.#editor?.write(null, { ctrl: true, name: "e" });
    this.#editor?.write(null, { ctrl: true, name: "u" });
  }

  /** The terminal, which shows nothing of a secret but the end of its line. */
  #screen(): Writable {
    const terminal = process.stderr.isTTY ? process.stderr : process.stdout;
    const screen = new Writable({
      write: (chunk: Buffer, _, done) => {
        if (this.#kind !== "secret" || chunk.toString() === "\r\n") terminal.write(chunk);
        done();
      },
    });
    terminal.on("resize", () => screen.emit("resize"));
    return Object.defineProperty(screen, "columns", { get: () => terminal.columns });
  }
}

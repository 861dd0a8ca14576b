import { Disposable, EventEmitter, type Uri } from "vscode";
import type { Server } from "../commands/ask-server.js";
import { type TrackedLine, trackLines } from "../track-lines.js";
import { locationsOf, type Outcome } from "./outcome.js";

export interface ServerCheck {
  command: "check" | "conformance";
  server: Server;
  /** The workspace folder that it runs in. By default the first. */
  folder?: Uri;
}

export interface Entry {
  title: string;
  outcome: Outcome;
  /** The suite, or else the check of a server. */
  source: { uri: Uri; check?: undefined } | { check: ServerCheck; uri?: undefined };
}

/** The latest outcome of each suite and each check of a server. */
export class Results implements Disposable {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #moved = new EventEmitter<void>();
  /** An edit has moved lines that results point to. */
  readonly onDidMove = this.#moved.event;
  readonly #entries = new Map<string, Entry>();
  readonly #edits = trackLines(
    (uri) => this.#placesIn(uri),
    () => this.#moved.fire(),
  );

  get all(): Entry[] {
    return [...this.#entries.values()];
  }

  get(uri: Uri): Entry | undefined {
    return this.#entries.get(uri.toString());
  }

  set(entry: Entry): void {
    const { uri, check } = entry.source;
    this.#entries.set(uri?.toString() ?? `${check?.folder} ${entry.title}`, entry);
    this.#changed.fire();
  }

  delete(uri: Uri): void {
    if (this.#entries.delete(uri.toString())) this.#changed.fire();
  }

  clear(): void {
    this.#entries.clear();
    this.#changed.fire();
  }

  dispose(): void {
    Disposable.from(this.#edits, this.#changed, this.#moved).dispose();
  }

  #placesIn(uri: Uri): TrackedLine[] {
    const outcome = this.get(uri)?.outcome;
    return outcome ? locationsOf(outcome).filter(({ file }) => file === uri.fsPath) : [];
  }
}

import { Disposable, EventEmitter, type TextDocumentChangeEvent, type Uri, workspace } from "vscode";
import { locationsOf, type Outcome } from "./outcome.js";

export interface Entry {
  title: string;
  outcome: Outcome;
  /** The suite, or else the flags of the server whose conformance was checked. */
  source: { uri: Uri; server?: undefined } | { server: string[]; uri?: undefined };
}

/** The latest outcome of each suite and each conformance check. */
export class Results implements Disposable {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #moved = new EventEmitter<void>();
  /** An edit has moved lines that results point to. */
  readonly onDidMove = this.#moved.event;
  readonly #entries = new Map<string, Entry>();
  readonly #edits = workspace.onDidChangeTextDocument((event) => this.#follow(event));

  get all(): Entry[] {
    return [...this.#entries.values()];
  }

  get(uri: Uri): Entry | undefined {
    return this.#entries.get(uri.toString());
  }

  set(entry: Entry): void {
    this.#entries.set(entry.source.uri?.toString() ?? entry.title, entry);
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

  /** While one failure is being mended, the others stay on their lines. */
  #follow({ document, contentChanges }: TextDocumentChangeEvent): void {
    const entry = this.get(document.uri);
    if (!entry) return;
    const locations = locationsOf(entry.outcome).filter(({ file }) => file === document.uri.fsPath);
    let hasMoved = false;
    for (const { range, text } of contentChanges) {
      const added = text.split("\n").length - 1 - (range.end.line - range.start.line);
      if (added === 0) continue;
      hasMoved = true;
      for (const location of locations) {
        const line = location.line - 1;
        const isAfter = line > range.end.line || (line === range.end.line && location.column > range.end.character);
        if (isAfter) location.line += added;
        else if (line > range.start.line) location.line = range.start.line + 1;
      }
    }
    if (hasMoved) this.#moved.fire();
  }
}

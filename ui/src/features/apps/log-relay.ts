import { textAt, valueAt } from "../../../../src/base/json/value.js";
import type { ViewEntry } from "../../../../src/engines/apps/view/log.js";
import type { ViewLine } from "../../../../src/faces/web/traffic/view-rows.js";
import { call } from "../../api/client.js";

const LONGEST_TEXT = 1_000_000;

/** Sends what a view's host sees to the protocol log, at once, so that it comes before the traffic that it causes. */
export class LogRelay {
  /** By who asked and the id. */
  readonly #methods = new Map<string, string>();

  constructor(private readonly serverId: string) {}

  see(entry: ViewEntry): void {
    const line = this.#lineOf(entry);
    if (!line) return;
    // Cutting it could split a secret, which then would not be masked.
    const text = line.text.length > LONGEST_TEXT ? JSON.stringify({ method: line.name }) : line.text;
    // The page already says so when the command is gone.
    call("apps.log", { serverId: this.serverId, line: { ...line, text } }).catch(() => {});
  }

  #lineOf(entry: ViewEntry): ViewLine | undefined {
    const name = entry.kind;
    if (name === "console" || name === "exception") return { name, text: entry.text };
    if (name === "blocked") return { name, text: `${entry.directive} ${entry.url}` };
    if (name === "load-failed") return { name, text: `<${entry.element}> ${entry.url}` };
    if (name !== "message") return undefined;
    const { from, message, fault } = entry;
    const [method, id] = [textAt(message, "method"), JSON.stringify(valueAt(message, "id"))];
    if (method !== undefined && id !== undefined) this.#methods.set(`${from} ${id}`, method);
    const answered = this.#methods.get(`${from === "view" ? "host" : "view"} ${id}`);
    return { from, name: method ?? answered ?? "", text: JSON.stringify(message), fault };
  }
}

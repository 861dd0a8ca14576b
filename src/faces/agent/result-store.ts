import { randomBytes } from "node:crypto";
import { usageProblem } from "../../base/report/problem.js";
import type { Report } from "../../base/report/report.js";
import { RecentMap } from "../../base/util/recent-map.js";

/** A report, and the commands that reproduce it. */
export interface StoredReport {
  kind: "check" | "suite" | "conformance" | "lint" | "diff" | "fuzz" | "app";
  report: Report;
  /** The server's label, or the suite's file. */
  subject: string;
  commands: string[];
  /** A suite that was given as text, and so is in no file. */
  specText?: string;
}

const REPORTS_KEPT = 20;
const TEXTS_KEPT = 200;
const LONGEST_TEXT = 1_000_000;

/** Stores, by id, results that are too long for an answer. All of it is already masked. */
export class ResultStore {
  readonly #reports = new RecentMap<string, StoredReport>(REPORTS_KEPT);
  readonly #texts = new RecentMap<string, string>(TEXTS_KEPT);

  addReport(report: StoredReport): string {
    const id = newId("r");
    this.#reports.set(id, report);
    return id;
  }

  addText(text: string): string {
    const id = newId("t");
    const lost = text.length - LONGEST_TEXT;
    // A slice alone would keep the whole of a huge text alive.
    this.#texts.set(
      id,
      lost > 0
        ? Buffer.from(`${text.slice(0, LONGEST_TEXT)}\n… ${lost} more characters were not kept`).toString()
        : text,
    );
    return id;
  }

  report(id: string): StoredReport {
    return this.#reports.get(id) ?? missing(id);
  }

  text(id: string): string {
    return this.#texts.get(id) ?? missing(id);
  }
}

/** Random, so that an id from before a restart finds nothing rather than the wrong result. */
function newId(prefix: string): string {
  return prefix + randomBytes(4).toString("hex");
}

function missing(id: string): never {
  const kept = `The latest ${REPORTS_KEPT} reports and ${TEXTS_KEPT} texts are kept, until this server exits.`;
  throw usageProblem(`Nothing has the id "${id}". ${kept} Run the tool again for a new one.`);
}

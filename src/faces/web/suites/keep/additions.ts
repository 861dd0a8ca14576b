import { isProblem } from "../../../../base/report/problem.js";
import { appendTest } from "../../../../engines/suite/append-test.js";
import type { TestDraft } from "../../../../engines/suite/index.js";

/** An editor's text, and the version of the file that it began from. */
interface Unsaved {
  text: string;
  base?: string;
}

/** The tests that this launch added to files, so that unsaved edits in any tab can take them in. */
export class Additions {
  readonly #byVersion = new Map<string, { tests: TestDraft[]; after: string }>();

  record(file: string, before: string | undefined, after: string, tests: TestDraft[]): void {
    this.#byVersion.set(`${before} ${file}`, { tests, after });
  }

  /** The text with the tests that led to `version`. Absent if the file changed otherwise too, or the text is broken. */
  rebase(file: string, { text, base }: Unsaved, version: string): string | undefined {
    if (base === version) return text;
    const next = this.#byVersion.get(`${base} ${file}`);
    if (!next) return undefined;
    try {
      const longer = next.tests.reduce((sofar, test) => appendTest(sofar, file, test).text, text);
      return this.rebase(file, { text: longer, base: next.after }, version);
    } catch (error) {
      if (isProblem(error)) return undefined;
      throw error;
    }
  }
}

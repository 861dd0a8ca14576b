import { type Disposable, EventEmitter, RelativePattern, type TextDocument, type Uri, workspace } from "vscode";
import { decodeText } from "../../../../src/base/files/read-text.js";
import type { Outline } from "../../../../src/base/report/outline.js";
import { isProblem, type ProblemData, problemsOf } from "../../../../src/base/report/problem.js";
import { readOutline } from "../cli/answers.js";
import { validate } from "../cli/cli.js";
import { settingsFor } from "../settings.js";
import { type TrackedLine, trackLines } from "../track-lines.js";
import { isSuiteText } from "./recognise.js";

export interface SuiteFile {
  uri: Uri;
  /** It matches the glob. Other suites are tracked only while they are open. */
  isListed: boolean;
  /** From the last valid version, so that a typo does not discard the tests' results. */
  outline?: Outline;
  /** Why it could not be outlined the last time. */
  problem?: ProblemData;
}

/** Which files are suites, and what `validate` says about them. */
export class Suites implements Disposable {
  readonly #changed = new EventEmitter<Uri>();
  readonly onDidChange = this.#changed.event;
  readonly #files = new Map<string, SuiteFile>();
  /** Both the editor and the file watcher report a save, which needs only one check. */
  readonly #checks = new WeakMap<SuiteFile, { text: string; done: Promise<void> }>();
  readonly #edits = trackLines(
    (uri) => placesOf(this.get(uri)),
    (uri) => this.#changed.fire(uri),
  );

  get all(): SuiteFile[] {
    return [...this.#files.values()];
  }

  get(uri: Uri): SuiteFile | undefined {
    return this.#files.get(uri.toString());
  }

  /** Searches the workspace again. It starts no process. */
  async discover(): Promise<SuiteFile[]> {
    const found = await Promise.all(patterns().map((pattern) => workspace.findFiles(pattern, "**/node_modules/**")));
    const listed = new Map(found.flat().map((uri) => [uri.toString(), uri]));
    for (const file of this.all) {
      file.isListed = listed.has(file.uri.toString());
      if (!file.isListed && !documentOf(file.uri)) this.forget(file.uri);
    }
    for (const uri of listed.values()) await this.notice(uri, true);
    return this.all.filter(({ isListed }) => isListed).sort((a, b) => a.uri.path.localeCompare(b.uri.path));
  }

  /** Decides whether the file on disk is a suite. */
  async notice(uri: Uri, isListed = false): Promise<{ file: SuiteFile; text: string } | undefined> {
    const text = await readFile(uri);
    if (text === undefined || !isSuiteText(text)) return void this.forget(uri);
    const known = this.get(uri);
    const file = known ?? { uri, isListed };
    file.isListed ||= isListed;
    this.#files.set(uri.toString(), file);
    if (!known) this.#changed.fire(uri);
    return { file, text };
  }

  /** Validates the file, unless this text was found valid before. */
  async check(uri: Uri, isForced = false): Promise<void> {
    const noticed = await this.notice(uri);
    if (!noticed) return;
    const { file, text } = noticed;
    const last = this.#checks.get(file);
    if (last?.text === text && !isForced && !file.problem) return last.done;
    // Queued, so that an older answer cannot replace a newer one.
    const done = Promise.resolve(last?.done).then(() => this.#validate(file));
    this.#checks.set(file, { text, done });
    return done;
  }

  wasChecked(file: SuiteFile): boolean {
    return this.#checks.has(file);
  }

  forget(uri: Uri): void {
    if (this.#files.delete(uri.toString())) this.#changed.fire(uri);
  }

  dispose(): void {
    this.#edits.dispose();
    this.#changed.dispose();
  }

  async #validate(file: SuiteFile): Promise<void> {
    try {
      file.outline = await validate(file.uri.fsPath, readOutline, file.uri);
      file.problem = undefined;
    } catch (error) {
      if (!isProblem(error)) throw error;
      file.problem = error.data;
    }
    this.#changed.fire(file.uri);
  }
}

function placesOf(file: SuiteFile | undefined): TrackedLine[] {
  const { tests = [], warnings = [], server } = file?.outline ?? {};
  const remarks = [...warnings, ...problemsOf(file?.problem)].flatMap(({ location }) => location ?? []);
  return [
    ...tests.flatMap((test) => [test, ...(test.case ? [test.case] : [])]),
    ...(server ? [server] : []),
    ...remarks.filter((location) => location.file === file?.uri.fsPath),
  ];
}

export function patterns(): RelativePattern[] {
  return (workspace.workspaceFolders ?? []).map(
    (folder) => new RelativePattern(folder, settingsFor(folder.uri).specGlob),
  );
}

export function documentOf(uri: Uri): TextDocument | undefined {
  return workspace.textDocuments.find((document) => !document.isClosed && document.uri.toString() === uri.toString());
}

async function readFile(uri: Uri): Promise<string | undefined> {
  const bytes = await workspace.fs.readFile(uri).then(undefined, () => undefined);
  if (!bytes) return undefined;
  try {
    return decodeText(bytes, uri.fsPath);
  } catch {
    // A suite in an encoding that the command refuses is still to be reported.
    return Buffer.from(bytes).toString("latin1");
  }
}

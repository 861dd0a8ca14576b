import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { decodeText } from "../../base/files/read-text.js";
import { writeAtomicIf } from "../../base/files/write/write-atomic.js";
import { isProblem } from "../../base/report/problem.js";
import { type ArtifactDocument, parseDocument } from "./document.js";
import { ArtifactError, failingAs } from "./errors.js";

const LONGEST_ID = 200;
const MOST_BYTES = 16 * 1024 * 1024;

/** An artifact as it was on disk at one moment. */
export interface ArtifactFile {
  id: string;
  path: string;
  bytes: Buffer;
  document: ArtifactDocument;
}

function pathOf(folder: string, id: string): string {
  if (/^[\w.-]+$/.test(id) && !id.includes("..") && id.length <= LONGEST_ID) return join(folder, `${id}.md`);
  throw new ArtifactError(
    "id_invalid",
    `An id is up to ${LONGEST_ID} ASCII letters, digits, "-", "_" and ".", with no "..".`,
  );
}

export function readArtifactFile(folder: string, id: string): ArtifactFile {
  const path = pathOf(folder, id);
  const bytes = failingAs("read_failed", () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new ArtifactError("not_found", `There is no artifact "${id}". artifact.list gives the ids.`);
    if (dirname(realpathSync(path)) !== realpathSync(folder)) {
      throw new ArtifactError("invalid", "It is a link that leads out of the artifact folder.");
    }
    if (!stats.isFile()) throw new ArtifactError("invalid", "It is not a file.");
    if (stats.size > MOST_BYTES) throw new ArtifactError("invalid", "It is larger than 16 MiB.");
    return readFileSync(path);
  });
  return { id, path, bytes, document: parseDocument(decoded(bytes)) };
}

export function createArtifactFile(folder: string, id: string, document: ArtifactDocument): ArtifactFile {
  const file = { id, path: pathOf(folder, id), bytes: Buffer.from(document.text), document };
  if (write(file, () => !existsSync(file.path))) return file;
  throw new ArtifactError("write_failed", "An artifact with the new id exists already. Try again.");
}

/** Gives nothing, and writes nothing, if the file has changed since it was read. */
export function replaceArtifactFile(old: ArtifactFile, document: ArtifactDocument): ArtifactFile | undefined {
  const file = { ...old, bytes: Buffer.from(document.text), document };
  // Renaming would replace a read-only file too.
  failingAs("write_failed", () => accessSync(old.path, constants.W_OK));
  return write(file, () => existsSync(old.path) && readFileSync(old.path).equals(old.bytes)) ? file : undefined;
}

function write({ path, bytes }: ArtifactFile, mayReplace: () => boolean): boolean {
  if (bytes.length > MOST_BYTES) throw new ArtifactError("write_failed", "It would be larger than 16 MiB.");
  return failingAs("write_failed", () => writeAtomicIf(mayReplace, path, bytes));
}

function decoded(bytes: Buffer): string {
  try {
    return decodeText(bytes, "");
  } catch (error) {
    if (!isProblem(error)) throw error;
    throw new ArtifactError("invalid", `${error.message} ${error.data.help}`);
  }
}

import { createHash, randomUUID } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { kindOf, nearestAbove, withSlashes } from "../../base/files/paths.js";
import { SerialQueue } from "../../base/util/serial-queue.js";
import { requireContract } from "./contract.js";
import { type ArtifactDocument, bodiesOf, fieldOf, parseDocument } from "./document.js";
import { applyChanges, blankArtifact, type Changes } from "./edit.js";
import { ArtifactError, failingAs } from "./errors.js";
import { type ArtifactFile, createArtifactFile, readArtifactFile, replaceArtifactFile } from "./file.js";
import { exclusively } from "./lock.js";

export interface Summary {
  id: string;
  type: string;
  title: string;
  status: string;
  created: string;
  updated: string;
  path: string;
}

export interface Listing {
  artifacts: Summary[];
  /** Files that cannot be read, and those whose front matter names another id. */
  problems: { file: string; issue: string }[];
}

export interface NewArtifact extends Pick<Changes, "title" | "status" | "set"> {
  type: string;
  focus?: string;
}

const MOST_ATTEMPTS = 20;

/** A flat folder of Markdown documents, which people and other processes edit too. It is made at the first write. */
export class ArtifactStore {
  /** By id, a digest of each part as the caller last saw it. */
  readonly #seen = new Map<string, Map<string, string>>();
  readonly #updates = new SerialQueue();

  constructor(private readonly folder: string) {}

  /** Throws if the folder can never hold an artifact. */
  check(): void {
    try {
      if (statSync(this.folder).isDirectory()) return;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Below a file, Windows says ENOENT too.
      if (code === "ENOENT" && kindOf(nearestAbove(this.folder)) !== "file") return;
      if (code !== "ENOENT" && code !== "ENOTDIR")
        throw new ArtifactError("store_unavailable", `It cannot be opened (${code}).`, error);
    }
    throw new ArtifactError("dir_invalid", "It is a file, or lies below one.");
  }

  begin({ type, title, status, focus, set }: NewArtifact): ArtifactFile {
    const [contract, id, now] = [requireContract(type), randomUUID(), timestamp()];
    const named = { title: title?.trim() || `${contract.title} Draft`, status: status?.trim() || "draft" };
    const blank = blankArtifact(contract, { id, type: contract.type, ...named, created: now, updated: now }, focus);
    return this.#shown(createArtifactFile(this.folder, id, applyChanges(parseDocument(blank), { set }, now)));
  }

  /** For a caller that will see the text. A later update may overwrite it. */
  get(id: string): ArtifactFile {
    return this.#shown(readArtifactFile(this.folder, id));
  }

  /** For a caller that will not see the text. Edits made since the first read are still protected. */
  peek(id: string): ArtifactFile {
    return this.#seen.has(id) ? readArtifactFile(this.folder, id) : this.get(id);
  }

  list(): Listing {
    const listing: Listing = { artifacts: [], problems: [] };
    const names = failingAs("list_failed", () => (existsSync(this.folder) ? readdirSync(this.folder) : []));
    for (const name of names.filter((each) => each.endsWith(".md") && !each.startsWith(".")).sort()) {
      try {
        const file = readArtifactFile(this.folder, name.slice(0, -".md".length));
        const written = fieldOf(file.document, "id") || file.id;
        listing.artifacts.push(summaryOf(file));
        const issue = `Its front matter has the id "${written}", but it is found only by its file name, "${file.id}".`;
        if (written !== file.id) listing.problems.push({ file: name, issue });
      } catch (error) {
        if (!(error instanceof ArtifactError)) throw error;
        listing.problems.push({ file: name, issue: `${error.title}. ${error.message}` });
      }
    }
    const timeOf = ({ updated }: Summary): number => Date.parse(updated) || 0;
    listing.artifacts.sort((a, b) => timeOf(b) - timeOf(a) || (a.id < b.id ? -1 : 1));
    return listing;
  }

  /** Updates take effect in the order of the calls. */
  update(id: string, changes: Changes): Promise<ArtifactFile> {
    return this.#updates.take(() => {
      this.peek(id);
      return exclusively(this.folder, () => this.#rewrite(id, changes));
    });
  }

  /** Editors take no lock, so the changes are applied again if the file is saved during the write. */
  #rewrite(id: string, changes: Changes): ArtifactFile {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const old = readArtifactFile(this.folder, id);
      const edited = applyChanges(old.document, changes, timestamp());
      this.#refuseLostEdits(old, edited);
      const file = replaceArtifactFile(old, edited);
      if (file) return this.#written(old, file);
    }
    throw new ArtifactError("busy", "The file keeps changing. Nothing was written: try again.");
  }

  #refuseLostEdits({ id, document }: ArtifactFile, edited: ArtifactDocument): void {
    const [seen, now, next] = [this.#seen.get(id), digestsOf(document), digestsOf(edited)];
    const lost = [...next.keys()].filter(
      (part) => now.get(part) !== seen?.get(part) && now.get(part) !== next.get(part),
    );
    if (lost.length === 0) return;
    throw new ArtifactError(
      "conflict",
      `Someone changed ${lost.join(" and ")} since you last read it, so nothing was written. Read it with artifact.get, then update again.`,
    );
  }

  /** The other parts do not count as seen: the caller may have sent its next update before this one returned. */
  #written(old: ArtifactFile, file: ArtifactFile): ArtifactFile {
    const before = digestsOf(old.document);
    for (const [part, digest] of digestsOf(file.document)) {
      if (digest !== before.get(part)) this.#seen.get(file.id)?.set(part, digest);
    }
    return file;
  }

  #shown(file: ArtifactFile): ArtifactFile {
    this.#seen.set(file.id, digestsOf(file.document));
    return file;
  }
}

export function summaryOf({ id, path, document }: ArtifactFile): Summary {
  return {
    id,
    type: fieldOf(document, "type"),
    title: fieldOf(document, "title") || id,
    status: fieldOf(document, "status") || "draft",
    created: fieldOf(document, "created"),
    updated: fieldOf(document, "updated"),
    path: withSlashes(path),
  };
}

function digestsOf(document: ArtifactDocument): Map<string, string> {
  const parts: [string, string][] = [
    ["the title", fieldOf(document, "title")],
    ["the status", fieldOf(document, "status")],
    ...[...bodiesOf(document, "fullKey")].map(([key, body]): [string, string] => [`the section "${key}"`, body]),
  ];
  return new Map(parts.map(([name, text]) => [name, createHash("sha256").update(text).digest("base64")]));
}

function timestamp(): string {
  return new Date().toISOString().replace(/\.\d+Z$/, "Z");
}

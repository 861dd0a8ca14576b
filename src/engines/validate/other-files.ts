import { readJsonDocument } from "../../base/files/json-document.js";
import { Reading } from "../../base/files/shape/place.js";
import type { Outline } from "../../base/report/outline.js";
import { isProblem } from "../../base/report/problem.js";
import type { Redactor } from "../../base/secrets/redact.js";
import { targetOf } from "../../services/config/hosts/entry-target.js";
import { searchHosts } from "../../services/config/hosts/search.js";
import type { OtherKind } from "../suite/compat/recognise.js";
import { forAll } from "../suite/load.js";
import { readBundleManifest } from "./bundle-manifest.js";
import { readRegistryEntry } from "./registry-entry.js";

/** A valid file that describes servers, and holds no tests. */
export interface OtherFile extends Outline {
  kind: OtherKind;
  /** For a host's config: the host whose rules it was read by, and its servers' names. */
  host?: string;
  servers?: string[];
}

/** Throws a Problem with all of the file's mistakes. */
export async function validateOtherFile(file: string, kind: OtherKind, redactor: Redactor): Promise<OtherFile> {
  if (kind === "host-config") return validateHostConfig(file, redactor);
  const reading = new Reading(readJsonDocument(file));
  const warnings: Outline["warnings"] = [];
  const read = kind === "registry-entry" ? readRegistryEntry : readBundleManifest;
  read(reading.document.value, reading.at(), (at, message, help) => {
    warnings.push({ message, help, location: at.keyLocation });
  });
  reading.finish();
  return { file, kind, tests: [], warnings };
}

async function validateHostConfig(file: string, redactor: Redactor): Promise<OtherFile> {
  const options = { file, cwd: process.cwd(), env: process.env, redactor, isListing: true };
  const { entries } = await searchHosts(options);
  const warnings = forAll(entries, (entry): Outline["warnings"] => {
    const location = entry.file.locate(entry.steps);
    try {
      return targetOf(entry, options).warnings.map((message) => ({ message, location }));
    } catch (error) {
      // What we cannot start from here, as for lack of a variable, may work in its host.
      if (!isProblem(error, "usage")) throw error;
      return [{ message: error.message, help: error.data.help, location }];
    }
  }).flat();
  const servers = entries.map(({ name }) => name);
  return { file, kind: "host-config", host: entries[0]?.host.name, servers, tests: [], warnings };
}

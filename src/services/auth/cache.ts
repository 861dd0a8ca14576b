import { createHash } from "node:crypto";
import { type Stats, statSync } from "node:fs";
import { fileProblem } from "../../base/files/file-problem.js";
import { readText } from "../../base/files/read-text.js";
import { writeAtomic } from "../../base/files/write/write-atomic.js";
import { stringifyJson, tryParseJson } from "../../base/json/codec.js";
import { type Json, type JsonObject, objectAt, textAt, valueAt } from "../../base/json/value.js";
import { Problem } from "../../base/report/problem.js";
import type { OAuthSettings } from "../../wire/target/remote-settings.js";
import type { Registration } from "./identity.js";

const FORMAT = "mcp-workbench-oauth-cache";

/** Everything that one authorization server has issued to us. None of it is ever sent to another. */
export interface StoredCredentials {
  issuer: string;
  registration?: Registration;
  accessToken?: string;
  refreshToken?: string;
  /** When the access token is due for renewal, as a time of `Date.now()`. */
  renewAt?: number;
  /** What was asked for. */
  scope?: string;
}

/** One sign-in's entry in a file that only its owner can read. */
export class TokenCache {
  readonly #key: string;

  constructor(
    private readonly file: string,
    url: string,
    { grant = "authorization_code", clientId, clientMetadataUrl, issuer, resource }: OAuthSettings,
  ) {
    // A digest, because the URL's query may hold a secret.
    this.#key = createHash("sha256")
      .update(JSON.stringify([url, grant, clientId, clientMetadataUrl, issuer, ...(resource ? [resource] : [])]))
      .digest("hex");
  }

  read(): StoredCredentials | undefined {
    const entry = this.#entries()[this.#key];
    const [issuer, renewAt] = [textAt(entry, "issuer"), valueAt(entry, "renewAt")];
    if (issuer === undefined) return undefined;
    return {
      issuer,
      registration: registrationIn(valueAt(entry, "registration")),
      accessToken: textAt(entry, "accessToken"),
      refreshToken: textAt(entry, "refreshToken"),
      renewAt: typeof renewAt === "number" ? renewAt : undefined,
      scope: textAt(entry, "scope"),
    };
  }

  write(holdings: StoredCredentials | undefined): void {
    const signIns = { ...this.#entries(), [this.#key]: holdings };
    writeAtomic(this.file, `${stringifyJson({ format: FORMAT, signIns })}\n`, 0o600);
  }

  #entries(): JsonObject {
    const stats = statsOf(this.file);
    if (!stats || (stats.isFile() && stats.size === 0)) return {};
    // A device or a pipe, such as /dev/stdout, would show the tokens.
    const document = stats.isFile() ? tryParseJson(readText(this.file)) : undefined;
    if (textAt(document, "format") !== FORMAT) {
      throw new Problem({
        code: "file",
        message: `${this.file} is not a token cache, and was left alone.`,
        help: "Name a new file.",
      });
    }
    if (process.platform !== "win32" && (stats.mode & 0o077) !== 0) {
      throw new Problem({
        code: "file",
        message: `Other users have access to the token cache ${this.file}.`,
        help: "Make it private with chmod 600.",
      });
    }
    return objectAt(document, "signIns") ?? {};
  }
}

function statsOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    throw fileProblem("read", file, error);
  }
}

function registrationIn(value: Json | undefined): Registration | undefined {
  const [clientId, redirectUri] = [textAt(value, "clientId"), textAt(value, "redirectUri")];
  if (clientId === undefined || redirectUri === undefined) return undefined;
  return {
    clientId,
    redirectUri,
    clientSecret: textAt(value, "clientSecret"),
    method: textAt(value, "method"),
    scope: textAt(value, "scope"),
  };
}

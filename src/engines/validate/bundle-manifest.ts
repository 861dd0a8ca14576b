import { readFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { kindOf } from "../../base/files/paths.js";
import type { Place } from "../../base/files/shape/place.js";
import {
  anyJson,
  anyObject,
  boolean,
  type Fields,
  list,
  mismatch,
  object,
  oneOf,
  record,
  type Shape,
} from "../../base/files/shape/shape.js";
import { isObject, type Json, objectAt, textAt, valueAt } from "../../base/json/value.js";
import { matching, number, string, url } from "./json-shapes.js";
import type { Warn } from "./warn.js";

const VERSIONS = ["0.1", "0.2", "0.3", "0.4"] as const;
const PNG_SIGNATURE = "\x89PNG\r\n\x1a\n";

const strings = list(string);
const closed = <F extends Fields>(fields: F) => object(fields, undefined, "refused");

/** Reads an MCPB bundle's manifest.json by the rules of the version that it declares. */
export function readBundleManifest(value: Json, at: Place, warn: Warn): void {
  const declared = textAt(value, "manifest_version") ?? textAt(value, "dxt_version");
  const version = VERSIONS.find((known) => known === declared) ?? "0.4";
  const since = (first: string, shape: Shape<unknown>): Shape<unknown> =>
    (version >= first
      ? shape
      : anyJson.map((_, key) => key.fail(`${key.name} needs "manifest_version" ${first} or later.`, undefined, "key"))
    ).optional();
  const declaration = oneOf(VERSIONS);
  closed({
    $schema: string.optional(),
    manifest_version: valueAt(value, "dxt_version") === undefined ? declaration : declaration.optional(),
    dxt_version: declaration.optional(),
    name: string,
    display_name: string.optional(),
    version: string,
    description: string,
    long_description: string.optional(),
    author: closed({
      name: string,
      email: matching(/^[^@\s]+@[^@\s.]+\.[^@\s]+$/, "an email address").optional(),
      url: url.optional(),
    }),
    repository: closed({ type: string, url }).optional(),
    homepage: url.optional(),
    documentation: url.optional(),
    support: url.optional(),
    icon: string.map((path, place) => checkIcon(path, place, warn)).optional(),
    icons: since(
      "0.3",
      list(closed({ src: string, size: matching(/^\d+x\d+$/, "like 16x16"), theme: string.optional() })),
    ),
    screenshots: strings.optional(),
    localization: since("0.3", localization),
    server: server(version, value, warn),
    tools: list(closed({ name: string, description: string.optional() })).optional(),
    tools_generated: boolean.optional(),
    prompts: list(
      closed({ name: string, description: string.optional(), arguments: strings.optional(), text: string }),
    ).optional(),
    prompts_generated: boolean.optional(),
    keywords: strings.optional(),
    license: string.optional(),
    privacy_policies: since("0.2", list(url)),
    compatibility: compatibility.optional(),
    user_config: record(userSetting).optional(),
    _meta: since("0.3", record(anyObject)),
  }).read(value, at);
}

const localization = closed({
  resources: matching(/\$\{locale\}/i, "a path with ${locale} in it"),
  default_locale: matching(/^[a-z\d]{2,8}(?:-[a-z\d]{1,8})*$/i, "a language tag such as en-US"),
});

const compatibility = closed({
  claude_desktop: string.optional(),
  platforms: list(oneOf(["darwin", "win32", "linux"])).optional(),
  runtimes: closed({ python: string.optional(), node: string.optional() }).optional(),
});

const userSetting = closed({
  type: oneOf(["string", "number", "boolean", "directory", "file"]),
  title: string,
  description: string,
  required: boolean.optional(),
  default: anyJson
    .map((value, at) => {
      if (value === null || isObject(value)) return mismatch(at, "a plain value or a list of strings", value);
      return Array.isArray(value) ? strings.read(value, at) : value;
    })
    .optional(),
  multiple: boolean.optional(),
  sensitive: boolean.optional(),
  min: number.optional(),
  max: number.optional(),
});

function server(version: string, manifest: Json, warn: Warn): Shape<unknown> {
  const word = string.map((value, at) => {
    for (const [written, key = ""] of value.matchAll(/\$\{user_config\.([^}]*)\}/g)) {
      if (!Object.hasOwn(objectAt(manifest, "user_config") ?? {}, key))
        warn(at, `"user_config" has no "${key}", so the server gets ${written} as written.`);
    }
    return value;
  });
  const launch = { args: list(word).optional(), env: record(word).optional() };
  const config = closed({
    command: word,
    ...launch,
    platform_overrides: record(closed({ command: word.optional(), ...launch })).optional(),
  });
  return closed({
    type: oneOf(["node", "python", "binary", ...(version >= "0.4" ? ["uv"] : [])]),
    entry_point: string,
    // The host works out how to start a uv project.
    mcp_config: textAt(manifest, "server", "type") === "uv" ? config.optional() : config,
  });
}

function checkIcon(path: string, at: Place, warn: Warn): void {
  const file = resolve(dirname(at.reading.document.file), path);
  if (/^https?:\/\//.test(path)) warn(at, "Claude Desktop shows only an icon that is in the bundle.");
  else if (isAbsolute(path) || path.includes("${__dirname}")) mismatch(at, "a path relative to the manifest", path);
  else if (kindOf(file) !== "file") at.fail(`The icon ${path} does not exist beside the manifest.`);
  else if (!readFileSync(file, "latin1").startsWith(PNG_SIGNATURE)) at.fail(`The icon ${path} is not a PNG file.`);
}

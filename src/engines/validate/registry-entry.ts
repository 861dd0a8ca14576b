import { dirname, join } from "node:path";
import { kindOf } from "../../base/files/paths.js";
import { readText } from "../../base/files/read-text.js";
import { meantKey } from "../../base/files/shape/meant-key.js";
import type { Place } from "../../base/files/shape/place.js";
import {
  anyObject,
  boolean,
  type Fields,
  list,
  object,
  oneOf,
  type Read,
  record,
  type Shape,
  tagged,
} from "../../base/files/shape/shape.js";
import { stringifyJson, tryParseJson } from "../../base/json/codec.js";
import { type Json, type JsonObject, listAt, mapChildren, textAt } from "../../base/json/value.js";
import { matching, string, stringThat, url } from "./json-shapes.js";
import type { Warn } from "./warn.js";

const KEPT_META = "io.modelcontextprotocol.registry/publisher-provided";
const MOST_BYTES = { entry: 131_072, part: 4096 };
const VERSION_RANGE = /^\s*[\^~<>=]|\d\s-\s*v?\d|\|\||^\s*(?:v?\d+\.)*(?:[xX*]\.|(?<=\.)[xX*]\s*$)/;

function upTo(most: number): Shape<string> {
  return string.map((value, at) => {
    const { length } = [...value];
    if (value.trim() === "") return at.fail(`${at.name} must not be empty.`);
    return length > most ? at.fail(`${at.name} has ${length} characters, and the registry takes ${most}.`) : value;
  });
}

const version = stringThat((value) => value !== "latest" && !VERSION_RANGE.test(value), "one exact version", upTo(255));
const httpsUrl = matching(/^https:\/\/[^\s"<>]+$/, "an https:// URL", url);

/** Reads a server.json by the registry's schema of 2025-12-11, and by those of its policies that need no network. */
export function readRegistryEntry(value: Json, at: Place, warn: Warn): void {
  const open: Open = (fields) =>
    object(fields, (key, place) => {
      const meant = meantKey(key, Object.keys(fields));
      warn(place, `The registry does not know the key "${key}".`, meant && `Did you mean "${meant}"?`);
      return true;
    });
  const { packageEntry, remote } = deliveryShapes(open);
  open({
    $schema: url,
    name: matching(
      /^[a-z\d][a-z\d.-]*[a-z\d]\/[a-z\d][\w.-]*[a-z\d]$/i,
      "a namespace and a name, like io.github.you/weather",
      upTo(200),
    ),
    description: upTo(100),
    title: upTo(100).optional(),
    version,
    websiteUrl: httpsUrl.optional(),
    repository: open({ url, source: string, id: string.optional(), subfolder: subfolder.optional() }).optional(),
    icons: list(
      open({
        src: matching(/^https:\/\//, "an https:// URL", upTo(255)),
        mimeType: oneOf(["image/png", "image/jpeg", "image/jpg", "image/svg+xml", "image/webp"]).optional(),
        sizes: list(matching(/^(?:\d+x\d+|any)$/, "like 48x48, or any")).optional(),
        theme: oneOf(["light", "dark"]).optional(),
      }),
    ).optional(),
    packages: list(packageEntry).optional(),
    remotes: list(remote).optional(),
    _meta: anyObject.map((meta, place) => checkMeta(meta, place, warn)).optional(),
  }).read(value, at);
  checkSize(stringifyJson(value), MOST_BYTES.entry, at);
  for (const key of ["packages", "remotes"]) checkStrings(listAt(value, key), at.into(key));
  checkOwnership(value, at);
}

type Open = <F extends Fields>(fields: F) => Shape<Read<F>>;

const subfolder = matching(
  /^(?!(?:.*\/)?\.\.?(?:\/|$))[\w.-]+(?:\/[\w.-]+)*$/,
  "a plain relative path, like src/server",
);

function deliveryShapes(open: Open): Record<"packageEntry" | "remote", Shape<unknown>> {
  const plainInput = {
    description: string.optional(),
    format: oneOf(["string", "number", "boolean", "filepath"]).optional(),
    value: string.optional(),
    default: string.optional(),
    placeholder: string.optional(),
    choices: list(string).optional(),
    isRequired: boolean.optional(),
    isSecret: boolean.optional(),
  };
  const variables = record(open(plainInput)).optional();
  const namedInputs = list(open({ ...plainInput, variables, name: string })).optional();
  const argumentFields = {
    ...plainInput,
    variables,
    type: string,
    valueHint: string.optional(),
    isRepeated: boolean.optional(),
  };
  const argument = tagged<(string | undefined)[]>("type", {
    named: open({ ...argumentFields, name: matching(/^[^ <>$]+$/, "a flag without its value") }).map((read, at) => {
      for (const key of ["value", "default"] as const)
        if (read[key]?.startsWith(read.name)) at.into(key).fail(`"${key}" must not repeat ${read.name}.`);
      return [read.name, read.valueHint];
    }),
    positional: open({ ...argumentFields, name: string.optional() }).map(({ name, value, valueHint }, at) =>
      (value ?? valueHint) === undefined ? at.fail('The argument needs "value" or "valueHint".') : [name, valueHint],
    ),
  });
  const httpFields = { type: string, url: matching(/^https?:\/\/\S+$/, "an HTTP URL"), headers: namedInputs };
  const [stdio, http] = [open({ type: string }), open(httpFields)];
  const packageEntry = open({
    registryType: oneOf(["npm", "pypi", "nuget", "cargo", "oci", "mcpb"]),
    registryBaseUrl: url.optional(),
    identifier: matching(/^\S+$/, "a name or URL without spaces"),
    version: version.optional(),
    fileSha256: matching(/^[a-f\d]{64}$/, "64 lower-case hex digits").optional(),
    runtimeHint: string.optional(),
    transport: tagged<{ type: string; url?: string }>("type", { stdio, "streamable-http": http, sse: http }),
    runtimeArguments: list(argument).optional(),
    packageArguments: list(argument).optional(),
    environmentVariables: namedInputs,
  }).map((read, at) => {
    const { registryType, runtimeArguments = [], packageArguments = [], environmentVariables = [] } = read;
    const names = [...runtimeArguments, ...packageArguments, environmentVariables.map(({ name }) => name)].flat();
    checkVariables(read.transport.url ?? "", names, at.child("transport", "url"));
    const needed = registryType === "mcpb" ? "fileSha256" : "version";
    if (registryType !== "oci" && !read[needed]) at.fail(`A package of type ${registryType} needs "${needed}".`);
    if (registryType === "mcpb") releaseUrl.read(read.identifier, at.into("identifier"));
    return read;
  });
  const remote = open({ ...httpFields, type: oneOf(["streamable-http", "sse"]), url: publicUrl, variables }).map(
    (read, at) => checkVariables(read.url, Object.keys(read.variables ?? {}), at.into("url")),
  );
  return { packageEntry, remote };
}

const publicUrl = matching(/^https:\/\/(?!(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$))\S+$/, "a public https:// URL");
const releaseUrl = matching(
  /^(?=.*mcp)https:\/\/(?:www\.)?git(?:hub|lab)\.com\/.*\/(?:releases|package_files)\//i,
  'the URL of a GitHub or GitLab release\'s file, with "mcp" in it',
);

function checkVariables(template: string, names: (string | undefined)[], at: Place): void {
  for (const [written, name] of template.matchAll(/\{([^{}]+)\}/g))
    if (!names.includes(name)) at.fail(`The URL has ${written}, but nothing defines "${name}".`);
}

function checkMeta(meta: JsonObject, at: Place, warn: Warn): void {
  for (const [key, value = null] of Object.entries(meta)) {
    if (key === KEPT_META) checkSize(stringifyJson(value), MOST_BYTES.part, at.into(key));
    else warn(at.into(key), `The registry drops "${key}".`, `It keeps only "${KEPT_META}".`);
  }
}

function checkSize(text: string, most: number, at: Place): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > most) at.fail(`${at.name} has ${bytes} bytes, and the registry takes ${most}.`);
}

function checkStrings(value: Json, at: Place): Json {
  if (typeof value === "string") checkSize(value, MOST_BYTES.part, at);
  return mapChildren(value, (child, step) => checkStrings(child, at.into(step)));
}

/** The registry looks for this in the published package, when it is too late to add it to that version. */
function checkOwnership(entry: Json, at: Place): void {
  const [name, file] = [textAt(entry, "name"), join(dirname(at.reading.document.file), "package.json")];
  const local = kindOf(file) === "file" ? tryParseJson(readText(file)) : undefined;
  const isListed = listAt(entry, "packages").some(
    (each) => textAt(each, "registryType") === "npm" && textAt(each, "identifier") === (textAt(local, "name") ?? null),
  );
  if (!isListed || name === undefined || textAt(local, "mcpName") === name) return;
  at.into("name").fail(
    `The registry will not accept that the package is yours: "mcpName" in ${file} is not "${name}".`,
    "Set it before you publish the package.",
  );
}

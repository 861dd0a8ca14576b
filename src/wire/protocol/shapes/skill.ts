import { listAt, textAt, valueAt } from "../../../base/json/value.js";
import {
  all,
  formatted,
  ifObject,
  integer,
  listOf,
  mismatch,
  object,
  required,
  type Shape,
  text,
  under,
} from "./shape.js";

const MAIN_FILE = "/SKILL.md";
const MOST_FILES = 512;
const MOST_BYTES = 16 * 1024 * 1024;
const LONGEST_NAME = 64;
const NAME = /^[\p{Ll}\p{Lo}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{N}]+)*$/u;

/** The URI of a skill's folder, from that of its SKILL.md. */
export function folderOfSkill(uri: string): string {
  return uri.slice(0, uri.lastIndexOf("/"));
}

const digest = formatted((value) =>
  /^sha256:[\da-f]{64}$/.test(value) ? undefined : 'is not "sha256:" and 64 lowercase hex digits',
);
const files = listOf(object({ uri: required(text), digest: required(digest), size: required(integer) }));
const resources: Shape = (value, walk) => {
  if (Array.isArray(value)) files(value, walk);
  else if (value !== "dynamic") mismatch('an array or "dynamic"', value, walk);
};

const namedAlike = ifObject((skill, walk) => {
  const [uri, name] = [textAt(skill, "uri"), textAt(skill, "frontmatter", "name")];
  if (uri === undefined || name === undefined) return;
  if (name.length > LONGEST_NAME || !NAME.test(name)) {
    walk.fault(`is ${walk.show(name)}, which is no valid name for a skill`, [...walk.steps, "frontmatter", "name"]);
  } else if (![name, encodeURIComponent(name)].some((folder) => uri.endsWith(`/${folder}${MAIN_FILE}`))) {
    walk.fault(`is ${walk.show(uri)}, which does not end in ${walk.show(name + MAIN_FILE)}`, [...walk.steps, "uri"]);
  }
});

const manifest = ifObject((skill, walk) => {
  const main = textAt(skill, "uri");
  if (!main?.endsWith(MAIN_FILE) || !Array.isArray(skill.resources)) return;
  const folder = `${folderOfSkill(main)}/`;
  const seen = new Set<string>();
  for (const [index, file] of skill.resources.entries()) {
    const uri = textAt(file, "uri");
    if (uri === undefined) continue;
    const isInside = uri.startsWith(folder) && !uri.slice(folder.length).split("/").includes("..");
    const fault = seen.has(uri) ? "is listed twice" : !isInside && "is outside the skill's folder";
    if (fault) walk.fault(`is ${walk.show(uri)}, which ${fault}`, [...walk.steps, "resources", index, "uri"]);
    seen.add(uri);
  }
  if (!seen.has(main)) walk.fault("lacks the skill's own SKILL.md", [...walk.steps, "resources"]);
});

const withinLimits = ifObject((skill, walk) => {
  const listed = listAt(skill, "resources");
  const bytes = listed.reduce<number>((sum, file) => sum + (Number(valueAt(file, "size")) || 0), 0);
  if (listed.length > MOST_FILES) walk.fault(`has ${listed.length} files, more than ${MOST_FILES}`);
  if (bytes > MOST_BYTES) walk.fault(`has ${bytes} bytes, more than 16 MiB`);
});

export const skill = all(
  object({
    uri: required(text),
    frontmatter: required(object({ name: required(text), description: required(text) })),
    resources: required(resources),
  }),
  under("skills/uri", namedAlike),
  under("skills/manifest", manifest),
  under("skills/conventions", withinLimits),
);

import { createHash } from "node:crypto";
import { parseYaml } from "../../../base/files/yaml/yaml.js";
import { jsonEqual } from "../../../base/json/equal.js";
import { type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../base/json/value.js";
import type { FindingDetails } from "../../../base/report/finding.js";
import { isProblem } from "../../../base/report/problem.js";
import { ERROR_CODES, SKILLS_EXTENSION } from "../../../wire/protocol/messages.js";
import { folderOfSkill } from "../../../wire/protocol/shapes/skill.js";
import { breach, expectAll, expectError, expectResult, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { tolerating } from "../traffic/browse.js";
import { type Skill, skillPages, skills } from "../traffic/skills.js";

const MOST_FILES = 16;
const LARGEST_FILE = 4 * 1024 * 1024;
const READ_DIRECTORY = "resources/directory/read";

export const SKILLS: Probes = {
  async "skills/methods"(server) {
    expectResult(...(await skillPages(server)));
    if (!server.declares("resources")) breach('The server declares skills, but not "resources".', server.opening);
  },

  async "skills/get"(server) {
    await skillPages(server);
    for (const { uri } of (await tolerating(skills(server))) ?? []) {
      const answer = await server.ask("skills/get", { uri });
      expectResult(answer);
      const given = textAt(answer.result, "skill", "uri") ?? uri;
      if (given !== uri) breach(`${answer.what} was answered with another skill.`, answer);
    }
    const what = "skills/get for an unknown skill";
    expectError(
      await server.ask("skills/get", { uri: `skill://${INVENTED.name}/SKILL.md` }, { what }),
      ERROR_CODES.invalidParams,
    );
  },

  async "skills/digest"(server) {
    const faults: (FindingDetails | false)[] = [];
    for (const skill of await skills(server)) {
      const files = listAt(skill.entry, "resources").filter((file) => Number(valueAt(file, "size")) <= LARGEST_FILE);
      for (const file of files.slice(0, MOST_FILES)) {
        const [uri, digest] = [textAt(file, "uri"), textAt(file, "digest")];
        if (uri === undefined || !digest?.match(/^sha256:[\da-f]{64}$/)) continue;
        const answer = uri === skill.uri ? skill.main : await server.ask("resources/read", { uri });
        const fault = digestFault(answer, uri, digest, Number(valueAt(file, "size")));
        faults.push(fault && (await isUnchanged(server, skill)) && fault);
      }
    }
    expectAll(faults);
    if (faults.length === 0) skip("No skill lists a file with its digest.");
  },

  async "skills/frontmatter"(server) {
    const faults: (FindingDetails | false)[] = [];
    for (const skill of await skills(server)) {
      const { uri, entry, main } = skill;
      const [listed, bytes] = [objectAt(entry, "frontmatter"), bytesOf(main, uri)];
      // A file with a digest that cannot be read is that rule's finding.
      if (main.error && entry.resources === "dynamic") faults.push(unexpected(main, "the skill's SKILL.md"));
      if (!listed || !bytes) continue;
      const fault = frontmatterFault(listed, bytes.toString());
      const message = `The file of ${main.what} ${fault}.`;
      faults.push(fault !== false && (await isUnchanged(server, skill)) && { message, evidence: main.evidence });
    }
    expectAll(faults);
    if (faults.length === 0) skip("No SKILL.md could be read.");
  },

  async "skills/directory"(server) {
    await skillPages(server);
    if (!server.declares("extensions", SKILLS_EXTENSION, "directoryRead"))
      skip("The server does not declare directoryRead.");
    for (const skill of await skills(server)) {
      const answer = await server.ask(READ_DIRECTORY, { uri: folderOfSkill(skill.uri) });
      expectResult(answer);
      const what = `${READ_DIRECTORY} for a file`;
      expectError(await server.ask(READ_DIRECTORY, { uri: skill.uri }, { what }), ERROR_CODES.invalidParams);
      if (!Array.isArray(skill.entry.resources)) continue;
      const known = new Set([skill.uri, ...skill.entry.resources.map((file) => textAt(file, "uri"))]);
      const files = listAt(answer.result, "resources").filter(
        (child) => textAt(child, "mimeType") !== "inode/directory",
      );
      if (files.every((file) => known.has(textAt(file, "uri"))) || !(await isUnchanged(server, skill))) continue;
      breach(`${answer.what} shows a file that the skill's resources lack.`, answer);
    }
  },
};

/** A skill may have been edited since it was listed. */
async function isUnchanged(server: ServerUnderTest, { entry, cursor }: Skill): Promise<boolean> {
  const { result } = await server.ask("skills/list", { cursor });
  return listAt(result, "skills").some((each) => jsonEqual(each, entry));
}

function bytesOf({ result }: Answer, uri: string): Buffer | undefined {
  const contents = listAt(result, "contents");
  const content = contents.find((each) => textAt(each, "uri") === uri) ?? contents[0];
  const [text, blob] = [textAt(content, "text"), textAt(content, "blob")];
  return text !== undefined ? Buffer.from(text) : blob !== undefined ? Buffer.from(blob, "base64") : undefined;
}

function digestFault(answer: Answer, uri: string, digest: string, size: number): FindingDetails | false {
  const bytes = bytesOf(answer, uri);
  if (!bytes) return answer.response !== undefined && unexpected(answer, "the contents of a file that a skill lists");
  const actual = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  const fault =
    bytes.length !== size
      ? `${bytes.length} bytes, but its listed size is ${size}`
      : actual !== digest && `the digest ${actual}, not the listed one`;
  return fault !== false && { message: `The file of ${answer.what} has ${fault}.`, evidence: answer.evidence };
}

function frontmatterFault(listed: JsonObject, markdown: string): string | false {
  const [, yaml] = /^\uFEFF?---[ \t]*\r?\n(.*?\n)---[ \t]*(?:\r?\n|$)/s.exec(markdown) ?? [];
  if (yaml === undefined) return "does not begin with frontmatter";
  let written: Json;
  try {
    written = parseYaml(yaml, "SKILL.md").value;
  } catch (error) {
    if (!isProblem(error)) throw error;
    return "has frontmatter that is not valid YAML";
  }
  const keys = new Set([...Object.keys(listed), ...Object.keys(objectAt(written) ?? {})]);
  const key = [...keys].find((each) => !jsonEqual(trimmed(valueAt(listed, each)), trimmed(valueAt(written, each))));
  return key !== undefined && `differs from the listed frontmatter in ${JSON.stringify(key.slice(0, 80))}`;
}

/** Whether a block of text keeps its last newline depends on where a reader cuts the frontmatter off. */
function trimmed(value: Json | undefined): Json | undefined {
  return typeof value === "string" ? value.replace(/\n$/, "") : value;
}

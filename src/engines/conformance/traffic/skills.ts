import { isObject, type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { raiseHint } from "../../../base/report/advice.js";
import { offersSkills } from "../../../wire/protocol/methods.js";
import { skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { shared } from "../probe.js";

const MOST_SKILLS = 8;

/** Every page of `skills/list`. */
export const skillPages = shared(async (server): Promise<Answer[]> => {
  if (!offersSkills(server.capabilities, server.revision)) skip("The server does not declare skills.");
  const pages: Answer[] = [];
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor); ) {
    if (cursors.add(cursor).size > server.settings.limits.pages) {
      const message = `skills/list has more than ${pages.length} pages, and the rest was not checked.`;
      server.unreadList ??= { code: "limit", message, help: raiseHint("pages") };
      break;
    }
    pages.push(await server.ask("skills/list", { cursor }));
    cursor = textAt(pages.at(-1)?.result, "nextCursor");
  }
  return pages;
});

export interface Skill {
  uri: string;
  entry: JsonObject;
  /** The page that lists it. */
  cursor?: string;
  /** The outcome of reading its SKILL.md. */
  main: Answer;
}

/** The first few skills. */
export const skills = shared(async (server): Promise<Skill[]> => {
  const entries = (await skillPages(server)).flatMap(({ result }, index, pages) => {
    const cursor = textAt(pages[index - 1]?.result, "nextCursor");
    return listAt(result, "skills").flatMap((entry) => (isObject(entry) ? { entry, cursor } : []));
  });
  const read: Skill[] = [];
  for (const { entry, cursor } of entries.slice(0, MOST_SKILLS)) {
    const uri = textAt(entry, "uri");
    if (uri !== undefined) read.push({ uri, entry, cursor, main: await server.ask("resources/read", { uri }) });
  }
  return read.length > 0 ? read : skip("The server lists no skill.");
});

import { listAt, objectAt, textAt } from "../../../../base/json/value.js";
import { RecentMap } from "../../../../base/util/recent-map.js";
import type { Check } from "../context.js";
import type { Judge } from "../judge.js";

/** The conventions of skills that take more than one entry to judge. The rest is in their shape. */
export function skillRules(judge: Judge): Check {
  let uriByName = new RecentMap<string, string>(judge.log.limits.listItems);
  const listed = new RecentMap<string, true>(judge.log.limits.listItems);

  return {
    answer(answer) {
      const { method, params } = answer.request;
      const result = objectAt(answer.body, "result");
      if (method === "resources/read" && listed.get(String(params.uri))) {
        const type = textAt(result, "contents", 0, "mimeType");
        const isOther = type !== undefined && !/^text\/markdown\s*(?:;|$)/i.test(type);
        judge.rule(
          "skills/conventions",
          answer,
          isOther && `${judge.show(params.uri)} has the mimeType ${judge.show(type)}.`,
        );
      }
      if (method !== "skills/list") return;
      if (params.cursor === undefined) uriByName = new RecentMap(judge.log.limits.listItems);
      for (const skill of listAt(result, "skills")) {
        const [uri, name] = [textAt(skill, "uri"), textAt(skill, "frontmatter", "name")];
        if (uri === undefined || name === undefined) continue;
        const isTaken = (uriByName.get(name) ?? uri) !== uri;
        judge.rule("skills/conventions", answer, isTaken && `Two skills are named ${judge.show(name)}.`);
        uriByName.set(name, uri);
        listed.set(uri, true);
      }
    },
  };
}

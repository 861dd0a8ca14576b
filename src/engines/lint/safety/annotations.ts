import { valueAt } from "../../../base/json/value.js";
import { wordsOf } from "../../../base/text/words.js";
import { type Hit, hitIf } from "../rule.js";
import type { Tool } from "../subjects.js";

const words = (list: string): Set<string> => new Set(list.split(" "));

// Verbs that hardly ever start the name of a tool that only reads. `create`, `add` and `set` often do.
export const WRITING_FIRST = words("delete destroy erase purge wipe overwrite write insert upsert");
const DELETING = words("delete destroy erase purge wipe remove drop truncate revoke uninstall terminate kill rm");
const WRITING = new Set([...WRITING_FIRST, ...DELETING, ...words("update edit modify rename send publish deploy")]);
// After one of these, the verb is a noun or what is asked about: `get_update`, `can_delete`.
const READING = words(
  "get list search find read show view fetch query describe check validate verify preview plan simulate estimate explain count can is has dry suggest analyze inspect wait watch last latest",
);
// And before one of these: `deploy_status`, `delete_preview`.
const REPORTS = words("status history log logs list info preview dry check get docs help");
// These make something else of a verb: `drop_down`, `kill_chain`, `edit_distance`, `remove_duplicates`.
const HARMLESS = words("drag down off chain distance text string duplicates whitespace background stopwords");

/** What a tool's name says that its hints deny, beyond what `annotations/contradictory` reports. */
export function hintsAgainstName({ definition, name }: Tool): Hit[] {
  const parts = wordsOf(name);
  const hint = (key: string): unknown => valueAt(definition, "annotations", key);
  const isReadOnly = hint("readOnlyHint") === true;
  const position = parts.findIndex((word) => (isReadOnly ? WRITING : DELETING).has(word));
  const verb = parts[position];
  if (verb === undefined || parts.some((word) => HARMLESS.has(word))) return [];
  const isJoined = parts[position - 1] === "and" || parts[position - 1] === "or";
  if (!isJoined && parts.slice(0, position).some((word) => READING.has(word))) return [];
  if (isReadOnly && parts.slice(position).some((word) => REPORTS.has(word))) return [];
  if (isReadOnly) {
    const isReported = WRITING_FIRST.has(parts[0] ?? "");
    return hitIf(!isReported, ["annotations", "readOnlyHint"], `It is marked read-only, but its name says "${verb}".`);
  }
  const detail = `It is marked as not destructive, but its name says "${verb}".`;
  return hitIf(hint("destructiveHint") === false, ["annotations", "destructiveHint"], detail);
}

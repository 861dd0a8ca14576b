import type { Connection } from "../../client/connection.js";
import { textAt } from "../../json/value.js";
import { LISTS, type ListName } from "../../protocol/methods.js";
import { usageProblem } from "../../report/problem.js";
import { MASK } from "../../text/redact.js";

/** The app sees lists with their secrets masked. This gives the name or URI as the server listed it. */
export async function unmasked(shown: string, list: ListName, connection: Connection): Promise<string> {
  if (!shown.includes(MASK)) return shown;
  const listed = (await connection.list(list)).items.map((entry) => textAt(entry, LISTS[list].key) ?? "");
  const [only, other] = new Set(listed.filter((key) => connection.log.redactor.text(key) === shown));
  if (only !== undefined && other === undefined) return only;
  throw usageProblem(
    `Nothing was sent: a secret is masked in ${shown}, and the server's list does not tell what it stands for.`,
    "Give the real value, or start mcp-workbench ui with --show-secrets.",
  );
}

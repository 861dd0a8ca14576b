import { childrenOf, type Json, mapChildren, textAt } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { MASK } from "../../../base/secrets/redact.js";
import { holdsMask } from "../../../base/secrets/stored-masks.js";
import type { Connection } from "../../../services/client/connection.js";
import { LISTS, type ListName } from "../../../wire/protocol/methods.js";

/** The app sees lists with their secrets masked. This returns the name or URI as the server listed it. */
export async function unmasked(shown: string, list: ListName, connection: Connection): Promise<string> {
  if (!shown.includes(MASK)) return shown;
  const listed = (await connection.list(list)).items.map((entry) => textAt(entry, LISTS[list].key) ?? "");
  const { redactor } = connection.log;
  return theOnly(
    listed.filter((key) => redactor.text(key) === shown),
    shown,
  );
}

/** Restores each masked value that was chosen from a tool's schema, such as a member of an enum. */
export async function unmaskedArguments(input: Json, tool: string, connection: Connection): Promise<Json> {
  if (!holdsMask(input)) return input;
  const schema = (await connection.findTool(tool))?.inputSchema ?? null;
  const maskedSchema = connection.log.redactor.json(schema);
  const restore = (value: Json): Json => {
    if (typeof value !== "string") return mapChildren(value, restore);
    const meant = originalsOf(value, schema, maskedSchema);
    // A mask that the schema does not show was typed on purpose.
    return meant.length === 0 ? value : theOnly(meant, value);
  };
  return restore(input);
}

/** The texts in `real` that masking turned into `shown`. */
function originalsOf(shown: string, real: Json, masked: Json | undefined): string[] {
  if (real === masked) return [];
  if (typeof real === "string") return masked === shown ? [real] : [];
  const maskedChildren = childrenOf(masked);
  return childrenOf(real).flatMap((child, index) => originalsOf(shown, child, maskedChildren[index]));
}

function theOnly(meant: string[], shown: string): string {
  const [only, other] = new Set(meant);
  if (only !== undefined && other === undefined) return only;
  throw usageProblem(
    `Nothing was sent: a secret is masked in ${shown}, and the server's list does not tell what it stands for.`,
    "Give the real value, or start mcp-workbench ui with --show-secrets.",
  );
}

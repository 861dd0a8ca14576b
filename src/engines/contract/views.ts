import { createHash } from "node:crypto";
import type { JsonObject } from "../../base/json/value.js";
import { isProblem } from "../../base/report/problem.js";
import type { Connection } from "../../services/client/connection.js";
import { parseView, viewOf } from "../../wire/protocol/apps.js";

/** Each view that these tools name, with a digest in place of its HTML. One that the server refuses is `missing`. */
export async function takeViews(connection: Connection, tools: JsonObject[]): Promise<JsonObject[] | undefined> {
  const views: JsonObject[] = [];
  for (const uri of new Set(tools.flatMap((tool) => viewOf(tool)?.uri ?? []))) {
    const result = await connection.readResource(uri).catch((error: unknown) => {
      if (!isProblem(error, "rpc-error", "capability", "bad-response")) throw error;
      return undefined;
    });
    const { html, mimeType, csp = {}, permissions = [], domain } = parseView(result, uri) ?? {};
    const lists = Object.fromEntries(Object.entries(csp).map(([name, sources]) => [name, sources.toSorted()]));
    const sha256 = html !== undefined && createHash("sha256").update(html).digest("hex");
    views.push(sha256 ? { uri, mimeType, csp: lists, permissions, domain, sha256 } : { uri, missing: true });
  }
  return views.length > 0 ? views : undefined;
}

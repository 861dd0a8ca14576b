import { isObject, type JsonObject } from "../../base/json/value.js";
import { isProblem } from "../../base/report/problem.js";
import type { Listing } from "../../services/client/catalogue.js";
import type { Connection } from "../../services/client/connection.js";
import { pagesOf } from "../../services/client/pages.js";
import { offersSkills } from "../../wire/protocol/methods.js";

/** Every page of the server's skills, or nothing if it does not declare the extension. */
export async function listSkills(connection: Connection): Promise<Listing | undefined> {
  const { serverCapabilities, protocolVersion } = connection.info;
  if (!offersSkills(serverCapabilities, protocolVersion)) return undefined;
  const items: JsonObject[] = [];
  try {
    for await (const page of pagesOf("skills", (params) => connection.request("skills/list", params), connection.log)) {
      for (const entry of page) if (isObject(entry) && typeof entry.uri === "string") items.push(entry);
    }
    return { items };
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { items, problem: error.data };
  }
}

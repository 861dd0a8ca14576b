import { createHash } from "node:crypto";
import { relative } from "node:path";
import { stringifyJson } from "../../../base/json/codec.js";
import { type JsonObject, listAt, objectAt, textAt } from "../../../base/json/value.js";
import { type Coverage, type CoverageItem, coverageOf } from "../../../base/report/coverage.js";
import { couldExpandTo } from "../../../base/schema/arguments/uri-template.js";
import { alternativesOf, propertiesOf } from "../../../base/schema/model/resolve.js";
import { RpcError } from "../../../services/client/answers.js";
import type { Connection } from "../../../services/client/connection.js";
import { LIST_NAMES, LISTS, type ListName } from "../../../wire/protocol/methods.js";
import { describeTarget, type Target } from "../../../wire/target/target.js";
import { entryFiles } from "../../../wire/target/target-files.js";
import type { Outcome } from "../model.js";

interface Use {
  calls: number;
  unexpectedErrors: number;
  parameters: Set<string>;
  outcomes: Set<string>;
}

const KINDS = { tools: "tool", resources: "resource", resourceTemplates: "template", prompts: "prompt" } as const;
const METHODS = {
  tools: "tools/call",
  resources: "resources/read",
  resourceTemplates: "resources/read",
  prompts: "prompts/get",
};

/** Counts what tests used, to compare with what the server lists. Only answered calls count. */
export class CoverageCounter {
  readonly #uses = new Map<string, Map<string, Use>>();

  count({ act, result, failure, status, earlierSteps = [] }: Outcome): void {
    for (const step of earlierSteps) this.count(step);
    const name = textAt(act?.params, "name") ?? textAt(act?.params, "uri");
    if (!act || name === undefined || !(result || failure instanceof RpcError)) return;
    const byName = this.#uses.get(act.method) ?? new Map<string, Use>();
    const use = byName.get(name) ?? { calls: 0, unexpectedErrors: 0, parameters: new Set(), outcomes: new Set() };
    this.#uses.set(act.method, byName.set(name, use));
    use.calls++;
    if ((failure || result?.isError === true) && status !== "passed") use.unexpectedErrors++;
    for (const parameter of Object.keys(objectAt(act.params, "arguments") ?? {})) use.parameters.add(parameter);
    const error = failure instanceof RpcError && `error ${stringifyJson(failure.error.code ?? null)}`;
    use.outcomes.add(error || (result?.isError === true ? "tool error" : "success"));
  }

  async measure(connection: Connection, target: Target): Promise<Coverage> {
    const items: CoverageItem[] = [];
    let unlisted: string | undefined;
    for (const list of LIST_NAMES) {
      const listing = await connection.list(list, { fresh: true });
      if (listing.problem) unlisted ??= `The server's lists could not be read: ${listing.problem.message}`;
      for (const entry of listing.items) items.push(this.#itemOf(list, entry));
    }
    const server = textAt(connection.info.serverInfo, "name") ?? describeTarget(target);
    // A URL or an argument may hold a secret.
    const launch = createHash("sha256").update(describeTarget(target)).digest("hex").slice(0, 8);
    // Shards run on different machines, so this must not depend on where the checkout is.
    const [entry] = entryFiles(target).map((file) => relative(".", file).replaceAll("\\", "/"));
    return { ...coverageOf(server, items, unlisted), identity: { name: server, launch, entry } };
  }

  #itemOf(list: ListName, entry: JsonObject): CoverageItem {
    const name = textAt(entry, LISTS[list].key) ?? "";
    const byName = this.#uses.get(METHODS[list]) ?? new Map<string, Use>();
    const names = list === "resourceTemplates" ? [...byName.keys()].filter((uri) => couldExpandTo(name, uri)) : [name];
    const uses = names.flatMap((each) => byName.get(each) ?? []);
    return {
      kind: KINDS[list],
      name,
      calls: uses.reduce((sum, { calls }) => sum + calls, 0),
      unexpectedErrors: uses.reduce((sum, { unexpectedErrors }) => sum + unexpectedErrors, 0) || undefined,
      parameters: parametersOf(entry).map((each) => ({
        name: each,
        used: uses.some(({ parameters }) => parameters.has(each)),
      })),
      outcomes: [...new Set(uses.flatMap(({ outcomes }) => [...outcomes]))].sort(),
    };
  }
}

function parametersOf(entry: JsonObject): string[] {
  const schema = entry.inputSchema ?? {};
  const ofTool = alternativesOf(schema, schema).flatMap((alternative) => [...propertiesOf(alternative).keys()]);
  return [...new Set([...ofTool, ...listAt(entry, "arguments").flatMap((argument) => textAt(argument, "name") ?? [])])];
}

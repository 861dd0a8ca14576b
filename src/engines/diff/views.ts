import { entriesOf, type JsonObject, listAt, objectAt, textAt } from "../../base/json/value.js";
import { showValue } from "../../base/schema/model/violation.js";
import { AUDIENCES, CSP_LISTS, isAppTool, isVisibleTo, VIEW_MIME_TYPE, viewOf } from "../../wire/protocol/apps.js";
import type { Contract } from "../contract/contract.js";
import { type Change, sentence } from "./change.js";

const POINTER = "/_meta/ui";
const CALLERS = { model: "the model", app: "the server's views" };

/** The tool without what `appChanges` judges. */
export function withoutAppMeta(tool: JsonObject): JsonObject {
  const meta = objectAt(tool, "_meta");
  if (!meta) return tool;
  const ui = unlessEmpty({ ...objectAt(meta, "ui"), resourceUri: undefined, visibility: undefined });
  return {
    ...tool,
    _meta: unlessEmpty({ ...meta, ui, "ui/resourceUri": undefined, "openai/outputTemplate": undefined }),
  };
}

function unlessEmpty(object: JsonObject): JsonObject | undefined {
  const entries = entriesOf(object);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** If only this contract was taken with the extension, it leaves out what the server may have hidden from the other. */
export function comparableToPlain(contract: Contract, other: Contract): Contract {
  if (!contract.apps || other.apps) return contract;
  const twins = new Map(other.tools.map((tool) => [tool.name, tool]));
  const uris = new Set(other.resources?.map(({ uri }) => uri));
  return {
    ...contract,
    tools:
      contract.plainTools ??
      contract.tools.flatMap((tool): JsonObject[] => {
        const twin = twins.get(tool.name);
        if (!isAppTool(tool) || (twin && isAppTool(twin))) return [tool];
        return twin ? [withoutAppMeta(tool)] : [];
      }),
    resources: contract.resources?.filter(({ uri }) => uris.has(uri) || !String(uri).startsWith("ui://")),
  };
}

/** Which view a tool names, and who may call it. */
export function appChanges(before: JsonObject, after: JsonObject, owner: string): Change[] {
  const changes = AUDIENCES.flatMap((audience): Change[] => {
    const isVisible = isVisibleTo(audience, after);
    if (isVisible === isVisibleTo(audience, before)) return [];
    const message = sentence(`${owner} is ${isVisible ? "now" : "no longer"} visible to ${CALLERS[audience]}`);
    return [{ rule: isVisible ? "detail-changed" : "visibility-narrowed", message, pointer: `${POINTER}/visibility` }];
  });
  const [old, now] = [viewOf(before), viewOf(after)];
  const add = (rule: Change["rule"], text: string): void => {
    changes.push({ rule, message: sentence(`${owner} ${text}`), pointer: `${POINTER}/resourceUri` });
  };
  if (old && !now) add("view-removed", "no longer has a view");
  else if (old && old.form !== "chatgpt" && now?.form === "chatgpt")
    add("view-removed", "now has a view only in ChatGPT's older form");
  else if (now && old?.uri !== now.uri) add("detail-changed", `now has the view ${showValue(now.uri)}`);
  else if (old?.form !== now?.form) add("detail-changed", "names its view under another key");
  return changes;
}

/** By the new URI, what changed in the view of each tool that has one on both sides. A view may be renamed on each build. */
export function viewChanges(before: Contract, after: Contract): Map<string, Change[]> {
  const viewIn = ({ views }: Contract, tool?: JsonObject): JsonObject | undefined =>
    views?.find(({ uri }) => uri === viewOf(tool)?.uri);
  const olds = new Map(before.tools.map((tool) => [tool.name, tool]));
  const all = new Map<string, Change[]>();
  for (const tool of after.tools) {
    const [old, now] = [viewIn(before, olds.get(tool.name)), viewIn(after, tool)];
    if (old && now && !all.get(String(now.uri))?.length) all.set(String(now.uri), changesOf(old, now));
  }
  return all;
}

function changesOf(before: JsonObject, after: JsonObject): Change[] {
  const change = (rule: Change["rule"], text: string): Change => ({
    rule,
    message: `The view ${showValue(after.uri ?? "")} ${text}.`,
  });
  if (before.missing) return after.missing ? [] : [change("detail-changed", "can now be read")];
  if (after.missing) return [change("view-broken", "can no longer be read")];
  const changes = [...CSP_LISTS.map((list) => ["csp", list]), ["permissions"]].flatMap((steps) => {
    const [old, now] = [listAt(before, ...steps), listAt(after, ...steps)];
    const [added, removed] = [now.filter((each) => !old.includes(each)), old.filter((each) => !now.includes(each))];
    return [
      ...added.map((each) => change("view-access-widened", `now has ${showValue(each)} in ${steps.join(".")}`)),
      ...removed.map((each) =>
        change("view-access-narrowed", `no longer has ${showValue(each)} in ${steps.join(".")}`),
      ),
    ];
  });
  const became = (key: string): string =>
    `now has ${textAt(after, key) ? `the ${key} ${showValue(after[key] ?? "")}` : `no ${key}`}`;
  if (before.mimeType !== after.mimeType)
    changes.push(change(after.mimeType === VIEW_MIME_TYPE ? "detail-changed" : "view-broken", became("mimeType")));
  if (before.domain !== after.domain) changes.push(change("detail-changed", became("domain")));
  if (before.uri === after.uri && before.sha256 !== after.sha256)
    changes.push(change("view-changed", "has other HTML under the same URI"));
  return changes;
}

import { stringifyJson } from "../../../../../src/base/json/codec.js";
import { type Json, listAt, textAt, valueAt } from "../../../../../src/base/json/value.js";
import { type ServerView, useServers } from "../../../state/servers.js";
import { Store, useStore } from "../../../state/store.js";
import { stored } from "../../../state/stored.js";
import { type Draft, draftOf, type Entry, fieldOf, jsonTextOf, NO_FIELDS, parseDraft, read } from "../form/draft.js";
import type { Editing } from "../form/SchemaForm.js";
import { adapted, declaredNames, fieldSchema, shapeOf } from "../form/variants.js";
import type { Parameter } from "./parameter-list.js";
import { holdsSecret, type SecretTest, secretNamesOf } from "./secrets.js";

/** What the user did to one form. */
interface Edits {
  key: string;
  draft: Draft;
  /** The top fields that the parameter store must leave alone. */
  touched: string[] | "all";
}

export interface KeptDraft extends Editing {
  autoNames: string[];
  isEdited: boolean;
  reset(): void;
}

/** Version 1 had a server's address in its keys, where this has its identity. */
const VERSION = 2;
const MOST_DRAFTS = 50;
const LONGEST_DRAFT = 40_000;

/** The tab's storage has the latest drafts without their secrets. Complete drafts are only in memory. */
const saved = stored("mcpwb:drafts", (value) => ({ version: VERSION, drafts: parseEdits(value) }), "session");
const live = new Store(new Map(saved.get().drafts.map((edits) => [edits.key, edits])));

/** One form's draft, with the fields that the user has not touched filled from `parameters`. */
export function useDraft(server: ServerView, form: Json[], schema: Json, parameters: Parameter[]): KeptDraft {
  const [all, servers = []] = [useStore(live), useServers()];
  const [ownKey, oldKey] = [JSON.stringify([server.identity, ...form]), JSON.stringify([server.address, ...form])];
  // An address does not say which of several servers a draft was for.
  const isOnly = servers.every(({ address, identity }) => address !== server.address || identity === server.identity);
  const edits = all.get(ownKey) ?? (isOnly ? all.get(oldKey) : undefined);
  const save = (next?: Omit<Edits, "key">): void => {
    if (edits?.key === oldKey) keep(oldKey, undefined, schema);
    keep(ownKey, next && { ...next, key: ownKey }, schema);
  };
  const { draft: own = NO_FIELDS, touched = [] } = edits ?? {};
  const auto = touched === "all" ? [] : autoFields(schema, parameters).filter(({ name }) => !touched.includes(name));
  const draft = own.type === "object" ? { ...own, fields: [...auto, ...own.fields] } : own;
  const onChange = (next: Draft, isWhole: boolean): void => {
    if (isWhole || touched === "all" || next.type !== "object") {
      save({ draft: next, touched: "all" });
      return;
    }
    const stillAuto = auto.filter(({ name, draft }) => fieldOf(next, name) === draft).map(({ name }) => name);
    const names = [...auto, ...next.fields].map(({ name }) => name).filter((name) => !stillAuto.includes(name));
    const fields = next.fields.filter(({ name }) => !stillAuto.includes(name));
    save({ draft: { ...next, fields }, touched: [...new Set([...touched, ...names])] });
  };
  const reset = (): void => save();
  return { draft, onChange, autoNames: auto.map(({ name }) => name), isEdited: edits !== undefined, reset };
}

function autoFields(schema: Json, parameters: Parameter[]): Entry[] {
  const [only, other] = shapeOf(schema, schema).variants;
  // With several variants, filling a field would choose one for the user.
  const names = other ? [] : declaredNames(only.schema);
  return (
    parameters
      .filter(({ name }) => names.includes(name))
      .map(({ name, value }) => ({ name, draft: adapted(value, fieldSchema(only.schema, name), schema) }))
      // A 1 or a 0 may turn into a flag on its way into a field.
      .filter(({ draft }) => draft !== undefined && draft.type !== "literal")
  );
}

function keep(key: string, edits: Edits | undefined, schema: Json): void {
  const all = new Map(live.get());
  if (edits) all.set(key, edits);
  else all.delete(key);
  live.set(all);
  const isSmall = edits && stringifyJson(edits).length <= LONGEST_DRAFT;
  const draft = isSmall ? withoutSecrets(edits.draft, secretNamesOf(schema)) : undefined;
  const others = saved.get().drafts.filter((each) => each.key !== key);
  saved.set({
    version: VERSION,
    drafts: [...others, ...(edits && draft ? [{ ...edits, draft }] : [])].slice(-MOST_DRAFTS),
  });
}

function withoutSecrets(draft: Draft | undefined, isSecret: SecretTest): Draft | undefined {
  if (draft?.type === "object") {
    const clean = ({ name, draft }: Entry): Entry => ({
      name,
      draft: isSecret(name) ? undefined : withoutSecrets(draft, isSecret),
    });
    return { ...draft, fields: draft.fields.map(clean), extras: draft.extras.map(clean) };
  }
  if (draft?.type === "array") {
    const items = draft.items.flatMap((item) => withoutSecrets(item, isSecret) ?? []);
    return items.length === draft.items.length ? { ...draft, items } : undefined;
  }
  if (draft?.type === "json") return jsonWithoutSecrets(draft, draft.text, isSecret);
  return draft && "text" in draft && holdsSecret(draft.text, isSecret) ? undefined : draft;
}

/** Unfinished JSON cannot be taken apart, so it is dropped if any word of it could name a secret. */
function jsonWithoutSecrets(draft: Draft, text: string, isSecret: SecretTest): Draft | undefined {
  const { value } = read(draft);
  if (value === undefined) {
    const words = [...(text.match(/[\w-]+/g) ?? []), ...text.split('"')];
    return words.some(isSecret) || holdsSecret(text, isSecret) ? undefined : draft;
  }
  return holdsSecret(value, isSecret)
    ? { type: "json", text: jsonTextOf(withoutSecrets(draftOf(value), isSecret)) }
    : draft;
}

function parseEdits(value: Json | undefined): Edits[] {
  return ([1, VERSION].includes(Number(valueAt(value, "version"))) ? listAt(value, "drafts") : []).flatMap(
    (each): Edits[] => {
      const [key, draft] = [textAt(each, "key"), parseDraft(valueAt(each, "draft"))];
      const touched = textAt(each, "touched") === "all" ? "all" : listAt(each, "touched").map(String);
      return key !== undefined && draft ? [{ key, draft, touched }] : [];
    },
  );
}

import { type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../../src/base/json/value.js";
import { MASK } from "../../../../src/base/secrets/redact.js";
import { fitsMasks } from "../../../../src/base/secrets/stored-masks.js";
import { BLANK_FORM, type ConnectForm, type Pair, withoutCredentials } from "../../../../src/faces/web/servers/form.js";
import { useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";

/** A server that was connected before. Its form has credentials only if `remembers` is set. */
export interface Visit {
  form: ConnectForm;
  remembers: boolean;
  /** While it is edited: the form that it started from, whose credentials are only for that origin. */
  original?: ConnectForm;
}

const MOST_VISITS = 20;

const history = stored("mcpwb:history", (value) => ({
  version: 1,
  visits: listAt(value, "visits").map(
    (visit): Visit => ({ form: readForm(valueAt(visit, "form")), remembers: valueAt(visit, "remembers") === true }),
  ),
}));
const explorerUrls = stored("mcp-explorer:url-history", (value) =>
  listAt(value).filter((url) => typeof url === "string"),
);
const explorerAuth = stored("mcp-explorer:auth-cache", (value) => objectAt(value) ?? {});

/** The newest first, and then those that MCP Explorer left in this browser. */
export function useVisits(): Visit[] {
  const [{ visits }, urls, auth] = [useStore(history), useStore(explorerUrls), useStore(explorerAuth)];
  const inherited = [...new Set(urls)].filter((url) => !visits.some(({ form }) => addressOf(form) === url));
  return [...visits, ...inherited.map((url) => explorerVisit(url, auth))].slice(0, MOST_VISITS);
}

/** It takes the place of the visit that `typed` describes, so that unticking Remember forgets those credentials. */
export function recordVisit(visit: Visit, typed: ConnectForm): void {
  const replaced = [visit.form, withoutCredentials(visit.form), typed];
  replaceVisits(({ form }) => replaced.some((each) => describes(each, form)), [visit]);
  if (!visit.remembers) dropExplorerAuth(addressOf(visit.form));
}

export function forgetVisit(visit: Visit): void {
  const address = addressOf(visit.form);
  replaceVisits((other) => other === visit, []);
  if (explorerUrls.get().includes(address)) explorerUrls.update((urls) => urls.filter((url) => url !== address));
  dropExplorerAuth(address);
}

/** Whether both forms are of one server: its address, folder, variables and credentials. `shown` may hold masks. */
export function describes(shown: ConnectForm, form: ConnectForm): boolean {
  const [ours, theirs] = [identifyingTexts(shown), identifyingTexts(form)];
  const fits = (text: string, other = ""): boolean => (text === MASK && other !== "") || fitsMasks(text, other);
  return ours.length === theirs.length && ours.every((text, at) => fits(text, theirs[at]));
}

function identifyingTexts(form: ConnectForm): string[] {
  const { cwd, auth, token, clientId, scope, env, headers } = form;
  const rows = [...env, ...headers].filter(([name]) => name !== "");
  return [addressOf(form), cwd, auth, token, clientId, scope, ...rows.flat()];
}

export function addressOf({ kind, url, command }: ConnectForm): string {
  return kind === "url" ? url : command;
}

/** Whatever is missing or of the wrong type is left blank. */
export function readForm(value: Json | undefined): ConnectForm {
  const fields = Object.entries(BLANK_FORM).map(([name, blank]) => {
    if (typeof blank === "string") return [name, textAt(value, name) ?? blank];
    return [name, listAt(value, name).map((row): Pair => [textAt(row, 0) ?? "", textAt(row, 1) ?? ""])];
  });
  return Object.fromEntries(fields);
}

function replaceVisits(isReplaced: (visit: Visit) => boolean, newest: Visit[]): void {
  history.update(({ version, visits }) => ({
    version,
    visits: [...newest, ...visits.filter((visit) => !isReplaced(visit))].slice(0, MOST_VISITS),
  }));
}

function dropExplorerAuth(url: string): void {
  if (Object.hasOwn(explorerAuth.get(), url)) explorerAuth.update(({ [url]: _, ...others }) => others);
}

function explorerVisit(url: string, cache: JsonObject): Visit {
  const [type, value = "", name = ""] = ["authType", "authValue", "headerName"].map((key) => textAt(cache, url, key));
  const auth = type === "bearer" || type === "header" || type === "oauth" ? type : "none";
  const token = auth === "bearer" ? value : "";
  const headers: Pair[] = auth === "header" ? [[name, value]] : [];
  return {
    form: { ...BLANK_FORM, kind: "url", url, auth, token, headers },
    remembers: auth !== "none" && value !== "",
  };
}

import { type Json, type JsonObject, listAt, objectAt, textAt, valueAt } from "../../../../src/base/json/value.js";
import { BLANK_FORM, type ConnectForm, type Pair } from "../../../../src/faces/web/servers/form.js";
import { useStore } from "../../state/store.js";
import { stored } from "../../state/stored.js";

/** A server that was connected before. Its form has credentials only if `remembers` is set. */
export interface Visit {
  form: ConnectForm;
  remembers: boolean;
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

export function recordVisit(visit: Visit): void {
  const address = addressOf(visit.form);
  replaceVisit(address, [visit]);
  if (!visit.remembers) dropExplorerAuth(address);
}

export function forgetVisit(address: string): void {
  replaceVisit(address, []);
  if (explorerUrls.get().includes(address)) explorerUrls.update((urls) => urls.filter((url) => url !== address));
  dropExplorerAuth(address);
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

function replaceVisit(address: string, newest: Visit[]): void {
  history.update(({ version, visits }) => ({
    version,
    visits: [...newest, ...visits.filter(({ form }) => addressOf(form) !== address)].slice(0, MOST_VISITS),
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

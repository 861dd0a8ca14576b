import { useMemo } from "react";
import type { Offer } from "../../../../../src/faces/web/explore/offers.js";
import { watch } from "../../../api/client.js";
import { labelOf, type ServerView } from "../../../state/servers.js";
import { useStore } from "../../../state/store.js";
import { stored } from "../../../state/stored.js";
import {
  migratedParameters,
  PARAMETERS_VERSION,
  type Parameter,
  parseParameters,
  withOffer,
} from "./parameter-list.js";

const store = stored("mcpwb:parameters", (value) => ({
  version: PARAMETERS_VERSION,
  parameters: parseParameters(value),
}));
/** Where MCP Explorer and 0.6.0 kept theirs. They move into `store` when it is next written. */
const oldValues = stored("mcp-explorer:param-store", (value) => value);
const oldSources = stored("mcpwb:param-sources", (value) => value);

watch("calls.watchOffers", {}, (offers) => {
  for (const offer of offers) remember(offer);
});

/** The oldest first. */
export function useParameters(): Parameter[] {
  const [own, values, sources] = [useStore(store), useStore(oldValues), useStore(oldSources)];
  return useMemo(() => [...migratedParameters(values, sources), ...own.parameters], [own, values, sources]);
}

export function remember(offer: Offer): void {
  change((all) => withOffer(all, offer));
}

/** With none given, all of them. */
export function forget(one?: Parameter): void {
  const isIt = ({ name, server }: Parameter): boolean =>
    name === one?.name && server?.identity === one.server?.identity && server?.name === one.server?.name;
  change((all) => (one ? all.filter((each) => !isIt(each)) : []));
}

/** The server that a value came from, as its tab names it while it is open. */
export function sourceOf({ server }: Parameter, open: ServerView[] = []): string {
  const found = open.find(({ identity }) => identity === server?.identity);
  return found ? labelOf(found) : (server?.name ?? "");
}

function change(edit: (all: Parameter[]) => Parameter[]): void {
  const all = [...migratedParameters(oldValues.get(), oldSources.get()), ...store.get().parameters];
  store.set({ version: PARAMETERS_VERSION, parameters: edit(all) });
  oldValues.set(undefined);
  oldSources.set(undefined);
}

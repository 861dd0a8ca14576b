import { isIP } from "node:net";
import { hostOfSource, type ViewCsp } from "../../../wire/protocol/apps.js";
import { type Network, SYSTEM } from "../../../wire/transport/dialer.js";
import { AddressRefused, allowedAddresses } from "../../../wire/transport/guard.js";

export interface GuardedCsp {
  csp: ViewCsp;
  /** The hosts that were taken out of it. */
  refused: { host: string; why: string }[];
}

/** The user's browser opens its own sockets, so the outbound guard can only keep origins out of a view's policy. */
export async function guardedCsp(
  declared: ViewCsp,
  blockPrivate: boolean,
  resolve: Network["resolve"] = SYSTEM.resolve,
): Promise<GuardedCsp> {
  async function refusalOf(host: string): Promise<string | undefined> {
    const isLocal = /(?:^|\.)localhost$/.test(host);
    if (host.startsWith("*.") && !isLocal)
      return blockPrivate ? `${host} may lead to a private address, and those are blocked` : undefined;
    // The browser reads 2130706433 as an address too.
    const name = isLocal ? "127.0.0.1" : URL.parse(`http://${host}`)?.hostname;
    if (name === undefined) return `${host} is not a host`;
    // A name that is unknown here may be known to the browser's proxy.
    const addresses = isIP(name) ? [name] : await resolve(name).catch(() => []);
    try {
      // The browser may take any of them.
      for (const address of addresses) allowedAddresses(host, [address], blockPrivate);
      return undefined;
    } catch (error) {
      if (error instanceof AddressRefused) return error.message;
      throw error;
    }
  }

  const hosts = [...new Set(Object.values(declared).flat().map(hostOfSource))];
  const judged = await Promise.all(hosts.map(async (host) => ({ host, why: await refusalOf(host) })));
  const refused = judged.flatMap(({ host, why }) => (why === undefined ? [] : [{ host, why }]));
  const isKept = (source: string): boolean => !refused.some(({ host }) => host === hostOfSource(source));
  const lists = Object.entries(declared).map(([list, sources]) => [list, sources.filter(isKept)]);
  return { csp: Object.fromEntries(lists), refused };
}
